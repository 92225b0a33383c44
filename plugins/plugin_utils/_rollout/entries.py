"""A cluster's entry in a remediation's report."""

from __future__ import annotations

from ...module_utils._model.changes import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from .._entries import Status, note, status_of


def amend(entry: Json, turn: Json, done: Json | None, halted: str | None) -> Json:
    """`entry` is from the latest reads, `turn` from the plan, and `done` from the cluster's wave if it had one."""
    actions, notes = (done or turn)["actions"], [*turn["notes"], *(done["notes"] if done else ())]
    unreached = done is None and any(action["outcome"] == Outcome.PLANNED for action in actions)
    if unreached:
        reason = halted or "The run ended before this cluster's wave."
        notes.append(note("not_run", Severity.UNKNOWN, reason, "Put the failure right, and run again."))
        skipped = {"outcome": Outcome.SKIPPED.value, "reason": reason}
        actions = [{**action, **skipped} if action["outcome"] == Outcome.PLANNED else action for action in actions]
    # What a duplicate read is out of date, and the host that was remediated reports for the cluster.
    findings = [] if turn["duplicate"] else entry["findings"]
    findings = [*(item for item in notes if item not in findings), *findings]
    not_run = unreached or (turn["refused"] and entry["status"] != Status.INCOMPLETE)
    status = Status.NOT_RUN if not_run else status_of(findings)
    return {**entry, "status": status.value, "findings": findings, "actions": actions}
