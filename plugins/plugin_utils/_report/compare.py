"""What is new and what is resolved since an earlier report. What was not looked at again is never resolved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Resource, Severity, finding_id
from .._results.entries import Status
from . import words
from .matrix import answers

DUPLICATE = "duplicate_cluster"

_MARKS = ("resolved", "unchecked")


def compared(report: Json, previous: Json) -> Json:
    """`report` with `new` on findings, `resolved` and `unchecked` on clusters, and their totals."""
    before = previous["clusters"]
    clusters = {name: _entry(entry, before.get(name)) for name, entry in report["clusters"].items()}
    comparison = {
        "previous_generated_at": previous["generated_at"],
        "new": sum("new" in finding for entry in clusters.values() for finding in entry["findings"]),
        **{mark: sum(len(entry[mark]) for entry in clusters.values()) for mark in _MARKS},
        "absent": [name for name in before if name not in clusters],
    }
    head = {key: value for key, value in report.items() if key != "clusters"}
    return {**head, "comparison": comparison, "clusters": clusters}


def uncompared(entry: Json) -> Json:
    findings = [{key: value for key, value in finding.items() if key != "new"} for finding in entry["findings"]]
    return {**{key: value for key, value in entry.items() if key not in _MARKS}, "findings": findings}


def _entry(now: Json, before: Json | None) -> Json:
    old, new = _problems(uncompared(before)) if before else [], _problems(now)
    for key in (_exact, _reworded):
        old, new = _without(old, new, key), _without(new, old, key)
    # A problem that gave way to another on the same object has not been put right.
    troubled = {_subject(finding) for finding in new}
    gone = [finding for finding in old if _subject(finding) not in troubled]
    looked_at = _scope(now, before or now)
    fresh = set(map(id, new))
    return {
        **now,
        "findings": [{**finding, "new": True} if id(finding) in fresh else finding for finding in now["findings"]],
        "resolved": [finding for finding in gone if looked_at(finding)],
        "unchecked": [finding for finding in old if not looked_at(finding)],
    }


def _problems(entry: Json) -> list[Json]:
    return [finding for finding in entry["findings"] if finding["severity"] != Severity.INFO]


def _subject(finding: Json) -> Hashable:
    return finding["check"], words.resource_name(finding["resource"])


def _exact(finding: Json) -> Hashable:
    return _subject(finding), finding["code"], finding["severity"], finding["message"]


def _reworded(finding: Json) -> Hashable:
    """Messages hold counts and ages, which an id leaves out. A report of release 0.1.0 has no ids."""
    return finding.get("id") or finding_id(finding["check"], finding["code"], Resource.from_dict(finding["resource"]))


def _without(findings: list[Json], others: list[Json], key: Callable[[Json], Hashable]) -> list[Json]:
    spare = Counter(map(key, others))
    left = []
    for finding in findings:
        identity = key(finding)
        spare[identity] -= 1
        if spare[identity] < 0:
            left.append(finding)
    return left


def _scope(now: Json, before: Json) -> Callable[[Json], bool]:
    """Whether this run would have made a finding again, had its cause remained."""
    ids = {entry["cluster"].get("id") for entry in (now, before)} - {None}
    blind = {finding["check"] for finding in now["findings"] if finding["severity"] == Severity.UNKNOWN}
    # A remediation leaves a duplicate host's findings to the host that it remediated.
    duplicate = any(finding["code"] == DUPLICATE for finding in now["findings"])
    if now["status"] == Status.NOT_RUN or len(ids) > 1 or "cluster" in blind or duplicate:
        return lambda finding: False
    examined, examined_before = now.get("examined") or {}, before.get("examined") or {}
    lists_are_shorter = not answers(before).keys() <= answers(now).keys()
    for check, own in examined.items():
        scope_before = examined_before.get(check, own)["scope"]
        if not set(scope_before) <= set(own["scope"]) or (own.get("lists") and lists_are_shorter):
            blind.add(check)
    checks = {"cluster", *now["checks"]} - blind

    def looked_at(finding: Json) -> bool:
        resource = Resource.from_dict(finding["resource"])
        left_out = map(Resource.from_dict, examined.get(finding["check"], {}).get("left_out") or ())
        whole_namespace = Resource(resource.kind, resource.namespace)
        return finding["check"] in checks and not {resource, whole_namespace}.intersection(left_out)

    return looked_at
