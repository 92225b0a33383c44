"""Whether a GitOps tool or an operator manages an object, and so would put a change back."""

from __future__ import annotations

from dataclasses import dataclass

from .data import Json, dict_at, dig, list_at, text_at


@dataclass(frozen=True, slots=True)
class _Tool:
    name: str
    marks: tuple[str, ...]
    """The labels and annotations that it puts on what it manages."""
    field_managers: tuple[str, ...]
    """The names under which it writes, as `managedFields` records them."""


_TOOLS = (
    _Tool(
        "Argo CD",
        ("argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"),
        ("argocd-controller", "argocd-application-controller"),
    ),
    _Tool(
        "Flux",
        ("kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name"),
        ("kustomize-controller", "helm-controller"),
    ),
    _Tool(
        "an RHACM policy",
        ("policy.open-cluster-management.io/root-policy", "policy.open-cluster-management.io/policy"),
        ("config-policy-controller",),
    ),
)

# These make an object from a template, and then leave it as it is.
_MAKERS = ("ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob", "MachineSet", "ControlPlaneMachineSet", "Node")


def operator_of(data: Json) -> str | None:
    """The kind and name of the owner from which an operator keeps making the object, such as `Prometheus k8s`."""
    if text_at(data, "metadata", "annotations", "release.openshift.io/create-only") == "true":
        return None
    for owner in list_at(data, "metadata", "ownerReferences"):
        kind = text_at(owner, "kind")
        # OLM does not mark a ClusterServiceVersion as the controller of what it installs.
        if (dig(owner, "controller") is True and kind not in _MAKERS) or kind == "ClusterServiceVersion":
            return f"{kind} {text_at(owner, 'name')}"
    return None


def manager_of(data: Json) -> str | None:
    """The tool's name, in words that fit a sentence."""
    keys = {*dict_at(data, "metadata", "labels"), *dict_at(data, "metadata", "annotations")}
    writers = {text_at(entry, "manager") for entry in list_at(data, "metadata", "managedFields")}
    for tool in _TOOLS:
        if keys.intersection(tool.marks) or writers.intersection(tool.field_managers):
            return tool.name
    return None
