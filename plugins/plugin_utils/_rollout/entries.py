"""A cluster's entry in a remediation's report."""

from __future__ import annotations

from ...module_utils._model.change import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from .._results.entries import Status, note, status_of


def amend(entry: Json, plan: Json, done: Json | None, halted: str | None) -> Json:
    """`entry` is from the latest reads, and `done` from the cluster's wave if it had one."""
    actions, notes = (done or plan)["actions"], [*plan["notes"], *(done["notes"] if done else ())]
    unreached = done is None and any(action["outcome"] == Outcome.PLANNED for action in actions)
    if unreached:
        reason = halted or "The run ended before this cluster's wave."
        notes.append(note("not_run", Severity.UNKNOWN, reason, "Put the failure right, and run again."))
        skipped = {"outcome": Outcome.SKIPPED.value, "reason": reason}
        actions = [{**action, **skipped} if action["outcome"] == Outcome.PLANNED else action for action in actions]
    # Two hosts can reach one cluster. After a write through one, the other's findings are stale.
    findings = [] if plan["duplicate"] else entry["findings"]
    findings = [*(item for item in notes if item not in findings), *findings]
    not_run = unreached or (plan["refused"] and entry["status"] != Status.INCOMPLETE)
    status = Status.NOT_RUN if not_run else status_of(findings)
    return {**entry, "status": status.value, "findings": findings, "actions": [*plan["earlier_actions"], *actions]}
