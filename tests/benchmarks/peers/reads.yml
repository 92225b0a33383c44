---
# The reads of an audit with kubernetes.core, and none of its decisions.
- name: Read
  hosts: all
  connection: local
  gather_facts: false
  tasks:
    - name: Read each kind
      kubernetes.core.k8s_info:
        kubeconfig: "{{ kubeconfig }}"
        api_version: "{{ item.api | default('v1') }}"
        kind: "{{ item.kind }}"
        name: "{{ item.name | default(omit) }}"
        namespace: "{{ item.namespace | default(omit) }}"
      loop:
        - {api: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: machineconfigs.machineconfiguration.openshift.io}
        - {api: machine.openshift.io/v1beta1, kind: Machine, namespace: openshift-machine-api}
        - {api: operator.openshift.io/v1, kind: KubeAPIServer, name: cluster}
        - {api: operator.openshift.io/v1, kind: KubeControllerManager, name: cluster}
        - {api: operator.openshift.io/v1, kind: KubeScheduler, name: cluster}
        - {api: operator.openshift.io/v1, kind: Etcd, name: cluster}
        - {kind: Pod, namespace: openshift-kube-apiserver}
        - {kind: Pod, namespace: openshift-kube-controller-manager}
        - {kind: Pod, namespace: openshift-kube-scheduler}
        - {kind: Pod, namespace: openshift-etcd}
