"""A cluster's entry in a remediation's report."""

from __future__ import annotations

from ...module_utils._model.change import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from .._results.entries import Status, note, status_of


def amend(entry: Json, plan: Json, done: Json | None, halted: str | None) -> Json:
    """Add to a cluster's entry what the rollout planned for the cluster, and what came of that.

    `done` is the result of the cluster's wave, if it had one. `halted` is why the run stopped early, if it did.
    """
    actions, notes = plan["actions"], list(plan["notes"])
    if done:
        actions = done["actions"]
        notes += done["notes"]
    missed_its_wave = done is None and any(action["outcome"] == Outcome.PLANNED for action in actions)
    if missed_its_wave:
        reason = halted or "The run ended before this cluster's wave."
        notes.append(note("not_run", Severity.UNKNOWN, reason, "Put the failure right, and run again."))
        actions = [_skipped_if_planned(action, reason) for action in actions]

    # Two hosts can reach one cluster. After a write through one, the other's findings are stale.
    own_findings = [] if plan["duplicate"] else entry["findings"]
    findings = [item for item in notes if item not in own_findings] + own_findings
    was_refused = plan["refused"] and entry["status"] != Status.INCOMPLETE
    status = Status.NOT_RUN if missed_its_wave or was_refused else status_of(findings)
    return {**entry, "status": status.value, "findings": findings, "actions": [*plan["earlier_actions"], *actions]}


def _skipped_if_planned(action: Json, reason: str) -> Json:
    if action["outcome"] != Outcome.PLANNED:
        return action
    return {**action, "outcome": Outcome.SKIPPED.value, "reason": reason}
