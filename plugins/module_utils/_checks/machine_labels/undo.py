"""Putting a Machine's labels back as backups have them."""

from __future__ import annotations

from collections.abc import Sequence

from ..._model.changes import Action, Outcome
from .labels import Selector
from .model import Machine
from .policy import label_action, objection


def plan_undo(machine: Machine, changes: Sequence[Action], selectors: Sequence[Selector]) -> list[Action]:
    """Take back `changes`, given oldest first: an action for the labels still as we left them, and one for the rest."""
    labels: dict[str, str | None] = dict(machine.labels)
    original: dict[str, str | None] = {}
    for change in reversed(changes):
        original.update(change.previous)
        labels.update({key: change.previous[key] for key, value in change.labels.items() if labels.get(key) == value})
    restored = {key: value for key, value in labels.items() if machine.labels.get(key) != value}
    foreign = {key: value for key, value in original.items() if key not in restored and labels.get(key) != value}

    actions = []
    if restored:
        action = label_action(machine, restored, "Its labels are still as the remediation left them.")
        finding = objection(machine, restored, selectors)
        actions.append(action.ended(Outcome.SKIPPED, finding.message) if finding else action)
    if foreign:
        reason = f"Someone has changed {', '.join(foreign)} since the remediation, so that is left alone."
        actions.append(label_action(machine, foreign, reason).ended(Outcome.SKIPPED))
    return actions or [label_action(machine, {}, "Its labels are already as they were.").ended(Outcome.SKIPPED)]
