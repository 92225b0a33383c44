"""What is new and what is resolved since an earlier report. What was not looked at again is never resolved."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Hashable, Mapping
from datetime import date

from ...module_utils._engine.waivers import with_waivers
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Resource, Severity, finding_id
from .._results.entries import counts, with_status
from . import document
from .earlier import RECORD, earlier_findings, has_checked_again, names_asked_in
from .matrix import answers
from .waivers import with_waivers_spelled_out

_RANKS = {Severity.INFO: 0, Severity.WARNING: 1, Severity.ERROR: 2, Severity.UNKNOWN: 3}


def compared(report: Json, previous: Json, forget: Collection[str] = ()) -> Json:
    """`report` with its findings dated and marked, and with the earlier findings that it has to account for.

    `forget` names checks and hosts, or `all`, whose earlier findings no longer stand when they are not checked again.
    """
    before, day = earlier_findings(previous), document.time_of(report).date()

    def remembered(host: str, finding: Json) -> bool:
        is_forgotten = "all" in forget or host in forget or finding["check"] in forget
        # An earlier unknown says nothing about the cluster, so there is nothing to remember.
        return not is_forgotten and finding["severity"] != Severity.UNKNOWN

    entries = {}
    for host, entry in with_waivers_spelled_out(report).items():
        entries[host] = _compared_entry(host, entry, before.get(host, []), report["run"], day, remembered)
    absent = {}
    for host, findings in before.items():
        if host not in entries and host not in forget and "all" not in forget:
            absent[host] = [{**finding, "stands": True} for finding in findings if remembered(host, finding)]
            # These are listed once, so that a cluster which was down is not said to have had nothing wrong.
            absent[host] += [finding for finding in findings if finding["severity"] == Severity.UNKNOWN]
    return document.rebuilt(report, entries, comparison_of(entries, previous["generated_at"], absent))


def comparison_of(entries: Mapping[str, Json], previous_time: str, absent: Mapping[str, list[Json]]) -> Json:
    """The totals of entries that have been compared. An absent host is passed on only if it had findings."""
    return {
        "previous_generated_at": previous_time,
        "new": sum("new" in finding for entry in entries.values() for finding in entry["findings"]),
        "resolved": sum(len(entry.get("resolved") or ()) for entry in entries.values()),
        "unchecked": sum(len(entry.get("unchecked") or ()) for entry in entries.values()),
        "absent": list(absent),
        "absent_findings": {host: findings for host, findings in absent.items() if findings},
    }


def _compared_entry(
    host: str, entry: Json, earlier: list[Json], run: str, day: date, remembered: Callable[[str, Json], bool]
) -> Json:
    cluster_id = entry["cluster"].get("id")
    here: list[Json] = []
    elsewhere: list[Json] = []
    for finding in earlier:
        is_same_cluster = not cluster_id or finding.get("cluster_id") in (None, cluster_id)
        (here if is_same_cluster else elsewhere).append(finding)
    predecessors, gone = _paired(entry, here)
    findings = [_marked(finding, predecessors.get(place)) for place, finding in enumerate(entry["findings"])]

    # A problem that gave way to another on the same object has not been put right.
    troubled = set()
    for place, finding in enumerate(entry["findings"]):
        if place not in predecessors and _is_problem(finding):
            troubled.add(_subject(finding))
    checked_again = has_checked_again(entry, run)
    resolved, unchecked = [], list(elsewhere)
    for finding in gone:
        if not checked_again(finding):
            unchecked.append(_standing(finding, entry, day) if remembered(host, finding) else finding)
        elif _is_problem(finding) and _subject(finding) not in troubled:
            resolved.append({key: value for key, value in finding.items() if key not in RECORD})

    marks = {"findings": findings, "resolved": resolved, "unchecked": list(filter(_is_problem, unchecked))}
    if notes := [finding for finding in unchecked if not _is_problem(finding) and finding.get("stands")]:
        marks["unchecked_notes"] = notes
    return with_status({**{key: value for key, value in entry.items() if key != "unchecked_notes"}, **marks})


def _paired(entry: Json, earlier: list[Json]) -> tuple[dict[int, Json], list[Json]]:
    """The earlier finding of each finding that has one, by its place in the entry, and the earlier ones left over."""
    asked = list(answers(entry))

    def by_message(finding: Json) -> Hashable:
        return _subject(finding), finding["code"], finding["message"]

    def by_what_was_asked(finding: Json) -> Hashable:
        return _subject(finding), finding["code"], *names_asked_in(finding, asked)

    # Messages hold counts and ages, which an id leaves out. But a report of release 0.1.0 has no ids.
    with_id = [finding for finding in earlier if finding.get("id")]
    without_id = [finding for finding in earlier if not finding.get("id")]
    predecessors: dict[int, Json] = {}
    with_id = _pair_up(entry["findings"], with_id, _id, predecessors)
    for key in (by_message, by_what_was_asked):
        without_id = _pair_up(entry["findings"], without_id, key, predecessors)
    return predecessors, with_id + without_id


def _pair_up(
    now: list[Json], earlier: list[Json], key: Callable[[Json], Hashable], pairs: dict[int, Json]
) -> list[Json]:
    """Adds to `pairs`, and returns the earlier findings that found no partner."""
    if not earlier:
        return []
    waiting: dict[Hashable, deque[Json]] = {}
    for finding in earlier:
        waiting.setdefault(key(finding), deque()).append(finding)
    for place, finding in enumerate(now):
        if place not in pairs and (alike := waiting.get(key(finding))):
            pairs[place] = alike.popleft()
    return [finding for alike in waiting.values() for finding in alike]


def _marked(finding: Json, predecessor: Json | None) -> Json:
    """The finding with its `first_seen`, and with `new` if it did not count, or counted for less, the last time."""
    marked = {key: value for key, value in finding.items() if key not in ("new", "new_because")}
    if predecessor is None:
        return {**marked, "new": True} if counts(finding) else marked
    marked["first_seen"] = min(predecessor["first_seen"], finding.get("first_seen") or predecessor["first_seen"])
    if counts(finding) and _RANKS[finding["severity"]] > _RANKS[predecessor["severity"]]:
        marked.update(new=True, new_because="worse")
    elif counts(finding) and predecessor.get("waiver"):
        marked.update(new=True, new_because="waiver_ended")
    return marked


def _standing(finding: Json, entry: Json, day: date) -> Json:
    """An earlier finding that is taken to be still there, under today's waivers."""
    had = finding.get("waiver")
    bare = {key: value for key, value in finding.items() if key != "waiver"}
    # The entry of a lost slice knows of no waivers, so the one that the finding had runs its course.
    keeps_waiver = had and not entry["waivers"] and had["until"] >= day.isoformat()
    (waived,) = with_waivers([finding if keeps_waiver else bare], entry["waivers"], day)
    return {**_marked(waived, finding), "stands": True}


def _is_problem(finding: Json) -> bool:
    return bool(finding["severity"] != Severity.INFO)


def _subject(finding: Json) -> Hashable:
    return finding["check"], Resource.from_dict(finding["resource"])


def _id(finding: Json) -> Hashable:
    return finding.get("id") or finding_id(finding["check"], finding["code"], Resource.from_dict(finding["resource"]))
