"""installer_pod_info: read the static-pod namespaces and their operators, and decide on each pod."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import UTC, datetime

from .._api.client import Client
from .._checks.installer_pods.model import CHECK, LABEL_SELECTOR, OPERATOR_KINDS, Operator, Pod
from .._checks.installer_pods.operators import no_operator, operator_resource, pinned_revisions, stand_down
from .._checks.installer_pods.policy import Decision, Policy, decide, findings_of
from .._errors import InputError
from .._expressions import Expression
from .._model.changes import Action
from .._model.data import Json
from .._model.findings import Finding, Resource
from .._model.kinds import PODS, operator_api
from .._model.request_errors import ClusterError, NoAnswer
from .._sources.session import Session, connect
from ._job import Job, Task

OPTIONS: dict[str, Json] = {
    "keep_revisions": {"type": "int"},
    "keep_younger_than": {"type": "raw", "default": "1h"},
    "keep_failed": {"type": "bool", "default": False},
    "namespaces": {"type": "list", "elements": "str", "choices": [*OPERATOR_KINDS], "default": [*OPERATOR_KINDS]},
    "select": {"type": "str"},
}


@dataclass(frozen=True, slots=True)
class Request:
    policy: Policy
    namespaces: list[str]
    select: Expression | None

    @classmethod
    def of(cls, task: Task) -> Request:
        params = task.params
        if not params["namespaces"]:
            raise InputError("namespaces is empty, so nothing would be checked.")
        select = None if params["select"] is None else Expression(params["select"], "select")
        return cls(Policy.of(params), list(dict.fromkeys(params["namespaces"])), select)

    def pod(self, data: Json) -> Pod:
        return Pod.of(data, self.select is None or self.select.matches({"apiVersion": "v1", "kind": "Pod", **data}))


@dataclass(frozen=True, slots=True)
class Survey:
    decisions: list[Decision] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def actions(self) -> list[Action]:
        return [decision.action() for decision in self.decisions if decision.prune]

    @property
    def pods(self) -> list[Json]:
        return [decision.to_dict() for decision in self.decisions]


def read_operator(client: Client, namespace: str) -> Operator | None:
    api = operator_api(OPERATOR_KINDS[namespace])
    data = client.find(api, "cluster")
    try:
        return Operator.of(data) if data else None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise NoAnswer(f"Cannot get {api} at {client.server}: its spec or status has an unexpected shape.") from None


def survey(session: Session, request: Request, convert: Callable[[Json], Pod]) -> Survey:
    client, namespaces = session.client, request.namespaces
    pods = [client.spawn(client.list, PODS, convert, namespace, LABEL_SELECTOR) for namespace in namespaces]
    operators = [client.spawn(read_operator, client, namespace) for namespace in namespaces]
    session.identity  # noqa: B018 (raises at once when the cluster is down or is the wrong one)
    parts = [_namespace(*reads, request.policy) for reads in zip(namespaces, pods, operators, strict=True)]
    return Survey(
        [item for part in parts for item in part.decisions], [item for part in parts for item in part.findings]
    )


def _namespace(
    namespace: str, pods_read: Future[list[Pod]], operator_read: Future[Operator | None], policy: Policy
) -> Survey:
    try:
        pods = pods_read.result()
    except ClusterError as error:
        return Survey([], [error.as_finding(CHECK, Resource("Pod", namespace))])
    try:
        operator = operator_read.result()
    except ClusterError as error:
        return _stood_down(pods, error.as_finding(CHECK, operator_resource(namespace)))
    if operator is None:
        return _stood_down(pods, no_operator(namespace, bool(pods)))
    if obstacle := stand_down(namespace, operator):
        return _stood_down(pods, obstacle)
    decisions = decide(pods, operator, policy, datetime.now(UTC))
    pinned = pinned_revisions(namespace, operator)
    findings = findings_of(namespace, decisions)
    return Survey(decisions, [pinned, *findings] if pinned else findings)


def _stood_down(pods: list[Pod], obstacle: Finding) -> Survey:
    return Survey([Decision(pod, False, obstacle.message) for pod in pods], [obstacle])


def _run(task: Task) -> Json:
    request = Request.of(task)
    with connect(task) as session:
        found = survey(session, request, request.pod)
        return session.result(found.findings, found.actions, pods=found.pods)


JOB = Job(_run, OPTIONS)
