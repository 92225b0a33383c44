"""crd_field_info: whether a cluster stores the fields that a user needs."""

from __future__ import annotations

from .._cluster.crds import find_crds
from .._cluster.session import connect
from .._crd.fields import judge_field
from .._crd.queries import parse_query
from .._crd.releases import parse_release
from .._findings import Json
from .._job import Job, Task


def _run(task: Task) -> Json:
    queries = [parse_query(field) for field in task.params["fields"] or ()]
    with connect(task) as session:
        lookups = find_crds(session.client, {query.wanted for query in queries})
        release = parse_release(session.identity.kubernetes_version or "")
        fields = [judge_field(query, lookups[query.wanted], release) for query in queries]
        findings = dict.fromkeys(field.finding for field in fields if field.finding)
        return session.result(findings, fields=[field.to_dict() for field in fields], manifests=[])


JOB = Job(_run, {"fields": {"type": "list", "elements": "raw"}})
