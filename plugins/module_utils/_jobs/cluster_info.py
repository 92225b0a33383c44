"""cluster_info: which cluster this is and, on request, which of its operators are degraded."""

from __future__ import annotations

from .._api.client import Client
from .._checks.installer_pods.model import OPERATOR_KINDS
from .._model.data import Json
from .._model.findings import Resource
from .._model.kinds import CLUSTER_OPERATORS, Api, operator_api
from .._model.request_errors import ClusterError, NotFound
from .._sources.identity import CHECK, true_conditions
from .._sources.session import connect
from ._job import Job, Task


def _run(task: Task) -> Json:
    with connect(task) as session:
        client = session.client
        apis = [CLUSTER_OPERATORS, *map(operator_api, OPERATOR_KINDS.values())] if task.params["health"] else []
        reads = {api: client.spawn(_degraded, client, api) for api in apis}
        findings = session.identity.problems
        degraded: list[str] | None = [] if reads else None
        for api, read in reads.items():
            try:
                found = read.result()
                degraded = None if degraded is None else degraded + found
            except ClusterError as error:
                findings.append(error.as_finding(CHECK, Resource(api.kind)))
                degraded = None
        return session.result(findings, degraded=degraded) if reads else session.result(findings)


def _degraded(client: Client, api: Api) -> list[str]:
    """Each true Degraded condition, as `Kind/name: condition`. ClusterOperators called it Failing in 4.0."""

    def conditions(operator: Json) -> list[str]:
        name = f"{api.kind}/{operator['metadata'].get('name')}"
        return [f"{name}: {kind}" for kind in true_conditions(operator) if kind.endswith(("Degraded", "Failing"))]

    try:
        if api is CLUSTER_OPERATORS:
            return [line for lines in client.list(api, conditions) for line in lines]
        return conditions(client.get(api, "cluster"))
    except NotFound:
        return []


JOB = Job(_run, {"health": {"type": "bool", "default": False}})
