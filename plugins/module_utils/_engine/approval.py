"""Approved plans: which actions a person has agreed to, and how a fresh plan is cut down to them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from .._errors import InputError
from .._model.changes import Action, Outcome, Verb
from .._model.data import Json
from .._model.findings import Resource
from .._text.display import one_line
from .._text.documents import load_document
from .._text.durations import format_duration, parse_duration, parse_time
from .._text.files import MIB

FORMAT_VERSION = 1
MAX_SIZE = 512 * MIB
_CLOCK_SKEW = 300


@dataclass(frozen=True, slots=True)
class Approval:
    by_cluster: Mapping[str | None, Sequence[Action]]
    """By cluster id. A bare list of actions is under None, and is matched by UID alone."""

    @classmethod
    def load(cls, value: object, max_age: object, now: datetime) -> Approval:
        """From a fleet.json (its path or its data), a module's result, or a list of actions."""
        limit = parse_duration(max_age, "approved_max_age", allow_zero=False)
        subject = "The approved plan"
        if isinstance(value, str):
            if not value.strip():
                raise InputError("approved is empty; give an audit's fleet.json, or leave the option out.")
            subject, value = f"{subject} {value}", load_document(value, "approved plan", MAX_SIZE)
        try:
            if isinstance(value, list):
                return cls({None: _planned(value)})
            if isinstance(value, dict) and "clusters" in value:
                _check_report(value, subject, limit, now)
                return cls(_by_cluster(value["clusters"].values()))
            if isinstance(value, dict) and "actions" in value:
                return cls(_by_cluster([value]) if "cluster" in value else {None: _planned(value["actions"])})
        except (KeyError, TypeError, ValueError, AttributeError):
            raise InputError(f"{subject} is damaged: each action needs a verb and a resource with its uid.") from None
        raise InputError(f"{subject} is not an audit's fleet.json, a module's result or a list of actions.")

    def actions_for(self, cluster_id: str | None, verb: Verb) -> Sequence[Action] | None:
        """None when the plan does not know this cluster."""
        actions = self.by_cluster.get(cluster_id, self.by_cluster.get(None))
        return None if actions is None else [action for action in actions if action.verb is verb]


def _check_report(report: Json, subject: str, max_age: float, now: datetime) -> None:
    if report.get("format_version") != FORMAT_VERSION:
        version = one_line(repr(report.get("format_version")), 20)
        raise InputError(f"{subject} has format_version {version}, and this release reads {FORMAT_VERSION}.")
    if report.get("run", "audit") != "audit":
        raise InputError(f"{subject} is the report of a run of {one_line(report['run'], 40)}, not of an audit.")
    made = parse_time(report.get("generated_at"))
    if made is None or (made - now).total_seconds() > _CLOCK_SKEW:
        raise InputError(f"{subject} has no generated_at in the past, so its age cannot be checked.")
    if (age := (now - made).total_seconds()) > max_age:
        raise InputError(
            f"{subject} is {format_duration(age)} old, past the maximum age of {format_duration(max_age)}; audit again."
        )


def _by_cluster(entries: Iterable[Json]) -> dict[str | None, Sequence[Action]]:
    found: dict[str | None, Sequence[Action]] = {}
    for entry in entries:
        if cluster_id := (entry.get("cluster") or {}).get("id"):
            found[cluster_id] = [*found.get(cluster_id, ()), *_planned(entry["actions"])]
    return found


def _planned(actions: Iterable[Json]) -> list[Action]:
    return [action for action in map(Action.from_dict, actions) if action.is_planned]


def covers(approved: Action, action: Action) -> bool:
    """Whether `action` does nothing beyond `approved`: the same object, and each label from and to the same value."""
    return (approved.verb, approved.uid) == (action.verb, action.uid) and all(
        key in approved.labels
        and (approved.labels[key], approved.previous.get(key)) == (value, action.previous.get(key))
        for key, value in action.labels.items()
    )


def restrict(
    fresh: Iterable[Action], approved: Sequence[Action] | None, explain: Callable[[Resource], str | None]
) -> list[Action]:
    """Leave planned what is both fresh and approved, and skip the rest. `explain` says why an object needs nothing."""
    by_name = {action.resource: action for action in approved or ()}
    result = []
    for action in fresh:
        known = by_name.pop(action.resource, None)
        if not action.is_planned or (known and covers(known, action)):
            result.append(action)
        else:
            result.append(action.ended(Outcome.SKIPPED, _mismatch(action, known, approved is not None)))
    for lapsed in by_name.values():
        now = explain(lapsed.resource) or "It is gone, or is not among the objects that were read."
        result.append(lapsed.ended(Outcome.SKIPPED, f"It was approved, but is no longer right. {now}"))
    return result


def _mismatch(action: Action, known: Action | None, cluster_known: bool) -> str:
    if not cluster_known:
        return "The approved plan has no cluster with this id."
    if known is None:
        return "It is not in the approved plan."
    if known.uid != action.uid:
        return "It has been created again since the plan was approved: its UID differs."
    return "Its labels are not those in the approved plan."
