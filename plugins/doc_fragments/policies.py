"""Options that a writing module shares with its _info twin."""

from __future__ import annotations


class ModuleDocFragment:
    MACHINE_LABELS = r"""
options:
  overwrite:
    description:
      - Also change a label that exists with another value, even an empty one.
      - Such a value may be the provider's own answer, and its controller then writes it back.
    type: bool
    default: false
  mappings:
    description:
      - Further label keys, each with a JMESPath expression on the Machine that gives its value.
      - For one of the three standard labels, a mapping that gives a value outranks the provider's.
    type: dict
    default: {}
  select:
    description: A JMESPath predicate on the Machine. One that it does not match is reported and not changed.
    type: str
  label_selectors:
    description: Read only the Machines that match all of these Kubernetes label selectors.
    type: list
    elements: str
    default: []
"""

    INSTALLER_PODS = r"""
options:
  keep_revisions:
    description:
      - How many of the newest revisions keep their pods. The default is the operator's C(succeededRevisionLimit).
      - As in OpenShift, V(0) means 5 and a negative number keeps every revision.
    type: int
  keep_younger_than:
    description: Keep pods that finished within this time, given in seconds or as a string such as V(2d).
    type: raw
    default: 1h
  keep_failed:
    description: Keep every Failed pod.
    type: bool
    default: false
  namespaces:
    description: The static-pod namespaces to look in.
    type: list
    elements: str
    choices: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd]
    default: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd]
  select:
    description: A JMESPath predicate on the pod. A leftover that it does not match is kept.
    type: str
"""
