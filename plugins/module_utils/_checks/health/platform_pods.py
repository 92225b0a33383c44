"""platform_pods: pods of the platform that crash, cannot start or are not ready, as one finding for each workload."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..._errors import InputError
from ..._model.check import Check
from ..._model.cluster import Cluster
from ..._model.data import Json
from ..._model.findings import Cause, Finding, Resource, Severity
from ..._model.name_rules import NAMESPACE
from ..._text.display import counted, one_line
from ..common.causes import has_labels, out_of_service, unready_node
from ..common.gaps import Gaps, context
from ..common.nodes import Node
from ..common.pod_trouble import CRASH_LOOPING, NOT_READY, NOT_STARTING, UNSCHEDULABLE, Trouble
from ..common.pods import Pod, unwell_pods
from ..common.reads import ALL_NODES
from ..common.wording import listed, oc
from .frame import health_check
from .platform_namespaces import PLATFORM_NAMESPACES, unwell_platform_pods

CHECK = "platform_pods"
# Only one becomes the root, and in an outage thousands of pods could each blame hundreds of nodes.
_MOST_CAUSES = 5
_STATES = {
    CRASH_LOOPING: "crash-looping",
    UNSCHEDULABLE: "unschedulable",
    NOT_STARTING: "unable to start",
    NOT_READY: "running, but not ready",
}


def _further_namespaces(options: Json) -> tuple[str, ...]:
    for name in options["namespaces"]:
        if not NAMESPACE.fullmatch(name):
            raise InputError(f"namespaces takes the whole names of namespaces, and '{one_line(name, 80)}' is not one.")
    return tuple(options["namespaces"])


def _decide(cluster: Cluster, further_namespaces: tuple[str, ...]) -> Iterator[Finding]:
    gaps = Gaps(cluster, CHECK)
    lasting = []
    for pod in unwell_platform_pods(gaps, further_namespaces):
        if pod.trouble and not pod.deleted and cluster.has_lasted(pod.trouble.since, pod.trouble.grace_period):
            lasting.append((pod, pod.trouble))
    nodes: list[Node] = context(cluster, ALL_NODES) if lasting else []
    unavailable = {node.name: node for node in nodes if node.is_cordoned or not node.is_ready}
    unready = {name for name, node in unavailable.items() if not node.is_ready}
    groups: dict[tuple[Resource, str], list[Pod]] = {}
    examples: dict[tuple[Resource, str], Trouble] = {}
    for pod, trouble in lasting:
        # Every pod on a node that is down is marked as not ready. The node's own finding says all there is to say.
        if trouble.code != NOT_READY or pod.node not in unready:
            groups.setdefault((pod.workload, trouble.code), []).append(pod)
            examples.setdefault((pod.workload, trouble.code), trouble)
    for group, pods in groups.items():
        yield _finding(pods, examples[group], _causes(pods, examples[group], unavailable))
    yield from gaps.findings


def _finding(pods: Sequence[Pod], trouble: Trouble, causes: Sequence[Cause]) -> Finding:
    """`trouble` is that of the first pod."""
    first = pods[0]
    names = listed((pod.name for pod in pods), 3)
    message = f"{counted(len(pods), 'pod')} {'is' if len(pods) == 1 else 'are'} {_STATES[trouble.code]}: {names}."
    message += f" {trouble.explanation}"
    remedy = f"Read its events with {oc('describe pod', first.name, namespace=first.namespace)}."
    if trouble.code == CRASH_LOOPING:
        command = "logs --previous -c" if trouble.container else "logs --previous"
        remedy = f"Read why it ended with {oc(command, trouble.container, first.name, namespace=first.namespace)}."
    elif trouble.code == UNSCHEDULABLE:
        remedy += " Then add or free a node that fits it, or correct its placement in its operator's configuration."
    elif "ImagePull" in trouble.explanation:
        remedy += " Check that the nodes can reach the registry, and the pull secret and the mirror rules."
    return Finding(CHECK, trouble.code, Severity.WARNING, first.workload, message, remedy, causes=tuple(causes))


def _causes(pods: Sequence[Pod], trouble: Trouble, unavailable: Mapping[str, Node]) -> list[Cause]:
    first = pods[0]
    if all(pod.node in unavailable and not unavailable[pod.node].is_ready for pod in pods):
        return [unready_node(first.node)]
    if trouble.code != UNSCHEDULABLE:
        return []
    verdict = trouble.explanation
    if "PersistentVolumeClaim" in verdict:
        return [Cause(Resource("PersistentVolumeClaim", first.namespace, claim)) for claim in first.claims]
    # When the other nodes each hold a replica already, the one that is out of service is the one that it needs.
    if "anti-affinity" not in verdict and "free ports" not in verdict:
        return []
    blames_unready = "node.kubernetes.io/unreachable" in verdict or "node.kubernetes.io/not-ready" in verdict
    blames_cordoned = "were unschedulable" in verdict
    causes: list[Cause] = []
    for node in unavailable.values():
        is_blamed = (blames_unready and not node.is_ready) or (blames_cordoned and node.is_cordoned)
        if is_blamed and has_labels(node.labels, first.node_selector):
            causes += out_of_service(node)
        if len(causes) >= _MOST_CAUSES:
            break
    return causes


PLATFORM_PODS = health_check(
    Check(
        id=CHECK,
        title="Platform pods",
        summary="Pods in openshift-*, kube-* and default that crash, cannot be scheduled, do not start or are not"
        " ready, as one finding for each workload. The option namespaces adds others.",
        decide=_decide,
        may_read=(PLATFORM_NAMESPACES, unwell_pods(None), ALL_NODES),
        codes={
            CRASH_LOOPING: "A container has been crash-looping for 15 minutes.",
            UNSCHEDULABLE: "No node has fitted a pod for 30 minutes.",
            NOT_STARTING: "A pod has been Pending for 15 minutes. A Job's pod, and a container that waits in a running"
            " pod, have 1 hour.",
            NOT_READY: "A running pod on a Ready node has not been ready for 1 hour.",
        },
        options={
            "namespaces": {
                "type": "list",
                "elements": "str",
                "default": [],
                "description": "Further namespaces whose pods are checked.",
            },
        },
        configure=_further_namespaces,
    )
)
