"""backup_restore: take back a remediation's label changes, and name the pods that cannot be brought back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from .._checks.machine_labels.labels import Selector
from .._checks.machine_labels.model import Machine
from .._checks.machine_labels.undo import plan_undo
from .._engine import backups as _backups
from .._engine.remediation import WRITER_OPTIONS, WRITER_PATHS, Plan, Remediation
from .._errors import FleetwardError, InputError
from .._model.changes import Action, Outcome, Verb, skip_planned
from .._model.data import Json
from .._model.findings import Finding, Resource, Severity
from .._model.kinds import MACHINES, Api
from .._sources.machines import MachineReader
from .._sources.session import connect
from .._text.display import counted
from ._job import Job, Task

CHECK = "undo"
_FIXABLE = "labels_to_restore"
_RECORD_ONLY = "A deleted pod cannot be brought back; its backup is a record only."


@dataclass(slots=True)
class _Restorer:
    selectors: list[Selector] = field(default_factory=list)
    changes: dict[str, list[Action]] = field(default_factory=dict)
    """By the Machine's UID, oldest first."""
    api: Api = MACHINES

    def plan(self, machines: list[Machine]) -> Iterator[Action]:
        by_uid = {machine.uid: machine for machine in machines}
        for uid, changes in self.changes.items():
            if uid in by_uid:
                yield from plan_undo(by_uid[uid], changes, self.selectors)
            else:
                yield changes[-1].ended(Outcome.GONE, "The Machine that was changed no longer exists.")

    def objection(self, namespace: str) -> str | None:
        return None

    def replan(self, action: Action, current: Json) -> Action | str:
        fresh = plan_undo(Machine.of(current), self.changes[action.uid], self.selectors)[0]
        return fresh if fresh.is_planned else fresh.reason

    def backup(self, action: Action) -> Json:
        return {}  # The action holds the labels as they are now.


def _run(task: Task) -> Json:
    root, remediation = _backups.find_root(task.params["src"]), Remediation(task)
    with connect(task) as session:
        identity = session.identity
        if identity.id is None:
            cause = identity.id_problem.message if identity.id_problem else ""
            raise FleetwardError(f"Backups are found by the cluster's id, which is unknown. {cause}".strip())
        restorer = _Restorer()
        findings: list[Finding] = []
        deletions: dict[str, Action] = {}
        for record in _backups.read_all(root, identity.id):
            if isinstance(record, InputError):
                remedy = "Restore that file from a copy, or put its labels back by hand."
                findings.append(
                    Finding(CHECK, "backup_unreadable", Severity.UNKNOWN, Resource("Backup"), str(record), remedy)
                )
            elif record.verb is Verb.LABEL:
                restorer.changes.setdefault(record.uid, []).append(record)
            else:
                deletions[record.uid] = record.ended(Outcome.SKIPPED, _RECORD_ONLY)

        actions: list[Action] = []
        if restorer.changes:
            reader = MachineReader(session.client)
            machines = reader.machines()
            restorer.selectors, blocked = reader.selectors()
            actions = [] if machines is None else list(restorer.plan(machines))
            findings += [
                _unrestored(action) for action in actions if action.labels and action.outcome is not Outcome.GONE
            ]
            actions = skip_planned(actions, blocked) if blocked else actions
            findings += reader.findings
        findings += _notes(len(deletions), bool(restorer.changes or findings), str(root))
        return remediation.result(
            session, restorer, Plan(Verb.LABEL, findings, [*actions, *deletions.values()], _FIXABLE)
        )


def _unrestored(action: Action) -> Finding:
    if action.is_planned:
        return Finding(CHECK, _FIXABLE, Severity.WARNING, action.resource, action.reason, "Run the undo playbook.")
    remedy = "If the old values are still wanted, set them by hand; the action has them."
    return Finding(CHECK, "labels_not_restored", Severity.WARNING, action.resource, action.reason, remedy)


def _notes(deleted: int, has_others: bool, root: str) -> Iterator[Finding]:
    if deleted:
        message = f"The remediation deleted {counted(deleted, 'pod')}. {_RECORD_ONLY}"
        remedy = (
            "None is needed. The backups hold each pod's manifest and, where the server gave it, a failed pod's log."
        )
        yield Finding(CHECK, "record_only", Severity.INFO, Resource("Pod"), message, remedy)
    elif not has_others:
        message = f"{root} has no backup of this cluster, so there is nothing to undo."
        yield Finding(CHECK, "nothing_to_undo", Severity.INFO, Resource("Cluster"), message, "None is needed.")


JOB = Job(_run, {"src": {"type": "path", "required": True}, **WRITER_OPTIONS}, paths=("src", *WRITER_PATHS))
