"""What every writing module does with its plan: pass the guards, apply what is left, and say what happened."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from .._errors import InputError
from .._jobs._job import Task
from .._model.changes import Action, Outcome, Verb, skip_planned
from .._model.data import Json
from .._model.findings import Finding, Resource, Severity
from .._sources.identity import CHECK, Identity
from .._sources.session import Session
from .._text.display import counted, one_line
from .approval import Approval, restrict
from .backups import Backups
from .writer import Executor, Subject

WRITER_OPTIONS: dict[str, Json] = {
    "max_changes": {"type": "int", "default": 500},
    "approved": {"type": "raw"},
    "approved_max_age": {"type": "raw", "default": "24h"},
    "backup_dir": {"type": "path"},
    "frozen": {"type": "raw", "default": False},
}
WRITER_PATHS = ("approved", "backup_dir")

_THAWED = ("", "none", "false", "no", "off", "0")


@dataclass(frozen=True, slots=True)
class Plan:
    verb: Verb
    findings: Sequence[Finding]
    actions: Sequence[Action]
    fixable: str
    """The code of the findings that the actions resolve."""
    reasons: Mapping[Resource, str] = field(default_factory=dict)
    """For each object that was read, why it needs what it needs."""


def hold(frozen: object, upgrading: bool | None) -> Finding | None:
    """Why a cluster must not be changed at all for now. `frozen` is a boolean, or the reason as text."""
    text = one_line(frozen).rstrip(".")
    if text.lower() not in _THAWED:
        detail = "" if text.lower() in ("true", "yes", "on", "1") else f": {text}"
        message, remedy = f"The cluster is frozen{detail}.", "Run again once the freeze is lifted."
        return Finding(CHECK, "frozen", Severity.INFO, Resource("Cluster"), message, remedy)
    if upgrading:
        message, remedy = "The cluster is upgrading.", "Run again once the upgrade has finished."
        return Finding(CHECK, "upgrading", Severity.INFO, Resource("ClusterVersion", name="version"), message, remedy)
    return None


class Remediation:
    """Checks the writer's options when it is made, so make it before connecting."""

    def __init__(self, task: Task) -> None:
        params = task.params
        if params["max_changes"] < 0:
            raise InputError("max_changes must not be negative.")
        if params["backup_dir"] is not None and not params["backup_dir"].strip():
            raise InputError("backup_dir is empty; give a folder, or leave the option out.")
        self._task = task
        self._approval = None
        if params["approved"] is not None:
            self._approval = Approval.load(params["approved"], params["approved_max_age"], datetime.now(UTC))

    @property
    def saves_backups(self) -> bool:
        return bool(self._task.params["backup_dir"]) and not self._task.check_mode

    def result(self, session: Session, subject: Subject, plan: Plan, **own: object) -> Json:
        identity = session.identity
        findings = list(plan.findings)
        actions = self._approved(plan, identity)
        failure = None
        if any(action.is_planned for action in actions):
            # Without the ClusterVersion there is no telling which cluster this is, or whether it is upgrading.
            if obstacle := hold(self._task.params["frozen"], identity.upgrading) or identity.id_problem:
                findings.append(obstacle)
                actions = skip_planned(actions, obstacle.message)
            elif failure := self._over_limit(actions, identity):
                actions = skip_planned(actions, failure)
            elif not self._task.check_mode:
                actions, failure = self._apply(session, subject, actions)

        settled = {action.resource for action in actions if action.outcome in (Outcome.APPLIED, Outcome.GONE)}
        remaining = [found for found in findings if not (found.code == plan.fixable and found.resource in settled)]
        changes = [action for action in actions if action.outcome in (Outcome.APPLIED, Outcome.PLANNED)]
        result = {**session.result(remaining, actions, **own), "changed": bool(changes)}
        if self._task.diff and changes:
            result["diff"] = [_diff(action) for action in changes]
        return {**result, "failed": True, "msg": failure} if failure else result

    def _approved(self, plan: Plan, identity: Identity) -> list[Action]:
        if self._approval is None or identity.id_problem:
            return list(plan.actions)
        return restrict(plan.actions, self._approval.actions_for(identity.id, plan.verb), plan.reasons.get)

    def _over_limit(self, actions: Sequence[Action], identity: Identity) -> str | None:
        count, limit = sum(action.is_planned for action in actions), self._task.params["max_changes"]
        if count <= limit:
            return None
        return f"Nothing was written to {identity.server}: {counted(count, 'change')} exceed max_changes, {limit}."

    def _apply(self, session: Session, subject: Subject, actions: list[Action]) -> tuple[list[Action], str | None]:
        backups = Backups(self._task.params["backup_dir"], session.identity.to_dict()) if self.saves_backups else None
        executor = Executor(session.client, subject, backups, approved_only=self._approval is not None)
        actions = executor.apply(actions)
        failed = [action for action in actions if action.outcome is Outcome.FAILED]
        if not failed and not executor.halted:
            return actions, None
        applied = sum(action.outcome is Outcome.APPLIED for action in actions)
        cause = executor.halted or failed[0].reason
        return actions, f"{cause.rstrip('.')} ({counted(applied, 'change')} made, {len(failed)} failed)."


def _diff(action: Action) -> Json:
    def lines(labels: Mapping[str, str | None]) -> str:
        return "".join(f"{key}: {value}\n" for key, value in labels.items() if value is not None)

    name = str(action.resource)
    before, after = (f"{name}\n", "") if action.verb is Verb.DELETE else (lines(action.previous), lines(action.labels))
    return {"before_header": name, "after_header": name, "before": before, "after": after}
