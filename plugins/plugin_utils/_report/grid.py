"""Clusters by checks: one cell for what each check found on each cluster."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted, one_line
from .._results.entries import Status
from . import words

STATUS_ORDER = (Status.INCOMPLETE, Status.NOT_RUN, Status.FINDINGS, Status.CLEAN)


@dataclass(frozen=True, slots=True)
class Cell:
    state: str
    """The worst severity found, `ok`, or `none` when the check did not run."""
    text: str
    weight: int = 0
    """Larger is worse."""


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    status: str
    version: str
    platform: str
    cells: list[Cell]
    changes: str
    weight: int


@dataclass(frozen=True, slots=True)
class Grid:
    checks: list[str]
    rows: list[Row]
    """Worst first."""


def grid(report: Json) -> Grid:
    clusters = report["clusters"]
    checks = list(dict.fromkeys(check for entry in clusters.values() for check in entry["checks"]))
    rows = [_row(name, entry, checks) for name, entry in clusters.items()]
    return Grid(checks, sorted(rows, key=lambda row: -row.weight))


def _row(name: str, entry: Json, checks: list[str]) -> Row:
    has_errors = any(finding["severity"] == Severity.ERROR for finding in entry["findings"])
    return Row(
        name=name,
        status=entry["status"],
        version=words.version(entry),
        platform=one_line(entry["cluster"].get("platform") or "", 40),
        cells=[_cell(entry, check) for check in checks],
        changes=words.outcomes(entry["actions"]),
        weight=2 * (len(STATUS_ORDER) - STATUS_ORDER.index(entry["status"])) + has_errors,
    )


def _cell(entry: Json, check: str) -> Cell:
    counts = Counter(finding["severity"] for finding in entry["findings"] if finding["check"] == check)
    parts = [counted(counts[kind], kind) for kind in (Severity.ERROR, Severity.WARNING) if counts[kind]]
    if check == "bootstrap_journal" and entry.get("bootstrap"):
        parts = [words.spaced(entry["bootstrap"]["status"]), *parts]
    if counts[Severity.UNKNOWN]:
        return Cell("unknown", ", ".join(["unknown", *parts]), 3_000_000)
    for severity, weight in ((Severity.ERROR, 2_000_000), (Severity.WARNING, 1_000_000)):
        if counts[severity]:
            return Cell(severity.value, ", ".join(parts), weight + counts[severity])
    if check not in entry["checks"]:
        return Cell("none", "not run", 1)
    notes = [counted(counts[Severity.INFO], "note")] if counts[Severity.INFO] else []
    return Cell("ok", ", ".join([*(parts or ["ok"]), *notes]))
