"""Whether a report fails the run."""

from __future__ import annotations

from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import one_line
from .._results.entries import Status

_FAILING = {
    "warning": {Severity.WARNING, Severity.ERROR, Severity.UNKNOWN},
    "error": {Severity.ERROR, Severity.UNKNOWN},
    "incomplete": {Severity.UNKNOWN},
    "never": set(),
}
_NAMED = 3


def default_level(run: str) -> str:
    """A run that writes is judged by whether it finished, not by what only a person can put right."""
    return "incomplete" if run in ("remediate", "undo") else "error"


def failing_severities(fail_on: str) -> set[Severity]:
    if fail_on not in _FAILING:
        raise InputError(
            f"fleetward_fail_on must be warning, error, incomplete or never, not '{one_line(fail_on, 40)}'."
        )
    return _FAILING[fail_on]


def failure(report: Json, fail_on: str) -> str | None:
    """The sentence that the run fails with, or None when it passes."""
    failing = failing_severities(fail_on)
    names: dict[str, list[str]] = {"not run": [], "incomplete": [], "errors": [], "warnings": []}
    for name, entry in report["clusters"].items():
        if reason := _reason(entry, failing):
            names[reason].append(name)
    reasons = [f"{reason}: {listing(found)}" for reason, found in names.items() if found]
    return f"The fleet does not pass fleetward_fail_on={fail_on} ({'; '.join(reasons)})." if reasons else None


def listing(names: list[str], limit: int = _NAMED) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(one_line(name, 80) for name in names[:limit]) + more


def _reason(entry: Json, failing: set[Severity]) -> str | None:
    if failing and entry["status"] in (Status.NOT_RUN, Status.INCOMPLETE):
        return str(entry["status"]).replace("_", " ")
    found = failing & {finding["severity"] for finding in entry["findings"]}
    return "errors" if Severity.ERROR in found else "warnings" if found else None
