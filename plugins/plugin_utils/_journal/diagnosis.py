"""The engine's state as a module's result."""

from __future__ import annotations

from enum import StrEnum

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Finding, Resource, Severity
from ...module_utils._text.durations import format_duration
from .causes import Suspect, listed, ranked
from .engine import Engine

CHECK = "bootstrap_journal"

_STALLED = "stalled"


class Status(StrEnum):
    COMPLETE = "complete"
    FAILING = "failing"
    IN_PROGRESS = "in_progress"
    EMPTY = "empty"


def finding(code: str, severity: Severity, message: str, remedy: str) -> Json:
    return Finding(CHECK, code, severity, Resource("Bootstrap"), message, remedy).to_dict()


def awaited(engine: Engine) -> str:
    """What has to happen next. Pods come first, as manifests mostly wait for them."""
    waits = sorted(engine.waits.all(), key=lambda wait: wait.rule.name != "pod")
    titles = (f"{wait.title} ({wait.reason})" if wait.rule.name == "pod" else wait.title for wait in waits)
    return listed(titles, 5) or (engine.progress.last.awaits if engine.progress.last else "a first milestone")


def causes(engine: Engine) -> list[Json]:
    if engine.progress.complete:
        return []
    now, rules = engine.clock.now, engine.rules
    suspects = engine.causes.standing(now)
    explained = {suspect.wait for suspect in suspects}
    suspects += [
        Suspect(rules.cause(wait.rule.becomes), wait.hit.subject, wait.began, count=wait.count, evidence=[wait.line])
        for wait in engine.waits.overdue(now)
        if wait.key not in explained
    ]
    moved_at = engine.progress.moved_at
    quiet = now - moved_at if moved_at is not None else 0
    # A stall is only worth naming when nothing explains it.
    found = ranked(suspect for suspect in suspects if suspect.rule.name != _STALLED)
    if not found and (suspects or quiet > engine.grace):
        evidence = [line for suspect in suspects for line in suspect.evidence] or list(engine.latest)[-3:]
        found = ranked([Suspect(rules.cause(_STALLED), "", now, count=1, evidence=evidence)])
        if quiet > engine.grace:
            found[0]["summary"] += f" The last progress was {format_duration(quiet)} ago."
    for cause in found:
        if cause["id"] == _STALLED or (cause["id"] == "control_plane_timeout" and engine.waits.all()):
            cause["summary"] += f" Awaited: {awaited(engine)}."
    return found


def diagnose(engine: Engine) -> Json:
    found, lines, last = causes(engine), engine.digest.lines(), engine.progress.last
    if engine.progress.complete:
        status, summary = Status.COMPLETE, "Bootstrap is complete."
    elif found:
        status, summary = Status.FAILING, f"Bootstrap is failing ({found[0]['id']}). {found[0]['summary']}"
    elif engine.read:
        stage = f" has reached {last.name}," if last else " is unfinished,"
        status, summary = Status.IN_PROGRESS, f"Bootstrap{stage} and waits for {awaited(engine)}."
    else:
        status, summary = Status.EMPTY, "The journal has no entries."
    return {
        "changed": False,
        "status": status.value,
        "summary": summary,
        "stage": last.name if last else None,
        "timeline": engine.progress.timeline,
        "waiting": [wait.to_dict() for wait in engine.waits.all()],
        "causes": found,
        "lines": lines,
        "stats": {"read": engine.read, "shown": len(lines), "folded": engine.read - len(lines)},
        "findings": _findings(engine, status, summary, found),
        "actions": [],
    }


def _findings(engine: Engine, status: Status, summary: str, found: list[Json]) -> list[Json]:
    if status is Status.EMPTY:
        remedy = (
            "Check the units' names. If bootkube has logged nothing it has not started, "
            "so read release-image.service and node-image-pull.service."
        )
        return [finding("journal_empty", Severity.UNKNOWN, summary, remedy)]
    if status is not Status.IN_PROGRESS:
        return [finding(cause["id"], Severity.ERROR, cause["summary"], cause["remedy"]) for cause in found]
    if not engine.recognised and engine.clock.time is None:
        message = "No line has a journal's timestamp or is known from a bootstrap."
        return [finding("journal_unrecognised", Severity.UNKNOWN, message, "Check that this is the right file.")]
    remedy = "The log shows no fault so far. Read it again later, or follow it with watch_bootstrap."
    return [finding("bootstrap_unfinished", Severity.WARNING, summary, remedy)]


def failure(message: str) -> Json:
    """The result of a task that could not read its journal at all."""
    unread = finding(
        "journal_unreadable", Severity.UNKNOWN, message, "Put right the cause that is named, and run again."
    )
    return {"changed": False, "failed": True, "msg": message, "findings": [unread], "actions": []}
