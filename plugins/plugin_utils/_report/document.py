"""fleet.json: the one document that every other report is made from. docs/fleet.schema.json describes it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from ...module_utils._model.change import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._model.operations import OPERATIONS
from ...module_utils._text.durations import format_time, parse_time
from .._results.entries import Status


def build(clusters: Mapping[str, Json], run: str, check_mode: bool, generated_at: datetime) -> Json:
    return {
        "format_version": _format_version(clusters.values()),
        "generated_at": format_time(generated_at),
        "run": run,
        "check_mode": check_mode,
        "totals": totals(list(clusters.values())),
        "clusters": dict(clusters),
    }


def _format_version(entries: Iterable[Json]) -> int:
    """The oldest format that can hold every action, so that an older release still opens all that it understands."""
    verbs = {action["verb"] for entry in entries for action in entry["actions"]}
    return max((OPERATIONS[verb].format_version for verb in verbs if verb in OPERATIONS), default=1)


def totals(entries: list[Json]) -> Json:
    return {
        "clusters": len(entries),
        **_tally(Status, (entry["status"] for entry in entries)),
        "severities": _tally(Severity, (finding["severity"] for entry in entries for finding in entry["findings"])),
        "outcomes": _tally(Outcome, (action["outcome"] for entry in entries for action in entry["actions"])),
    }


def moment(text: object) -> datetime | None:
    """An ISO 8601 time in UTC, or None for anything else."""
    time = parse_time(text)
    try:
        return time.astimezone(UTC) if time else None
    except OverflowError:
        return None


def _tally(kinds: Iterable[str], values: Iterable[str]) -> dict[str, int]:
    counts = Counter(values)
    return {str(kind): counts[kind] for kind in kinds}


def render(report: Json) -> str:
    """Each finding and action has one line: quick to write, to search for, and to strike from a plan."""
    return _laid_out(report, "") + "\n"


def _laid_out(value: object, indent: str) -> str:
    inner = indent + "  "
    if value and isinstance(value, dict):
        lines = (f"{inner}{json.dumps(str(key))}: {_laid_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(inner + json.dumps(item) for item in value) + f"\n{indent}]"
    return json.dumps(value)
