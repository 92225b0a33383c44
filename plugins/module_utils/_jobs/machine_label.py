"""machine_label: add the labels that machine_label_info finds missing."""

from __future__ import annotations

from dataclasses import dataclass

from .._checks.machine_labels.labels import Selector
from .._checks.machine_labels.model import Machine
from .._checks.machine_labels.policy import FIXABLE, Policy, assess
from .._engine.remediation import WRITER_OPTIONS, WRITER_PATHS, Plan, Remediation
from .._model.changes import Action, Verb
from .._model.data import Json
from .._model.kinds import MACHINES, Api
from .._sources.session import connect
from ._job import Job, Task
from .machine_label_info import OPTIONS, label_selector, survey


@dataclass(slots=True)
class _Machines:
    policy: Policy
    platform: str | None
    selectors: list[Selector]
    api: Api = MACHINES

    def objection(self, namespace: str) -> str | None:
        return None

    def replan(self, action: Action, current: Json) -> Action | str:
        assessment = assess(Machine.of(current), self.policy, self.platform, self.selectors)
        return assessment.action or assessment.reason

    def backup(self, action: Action) -> Json:
        return {}  # The action holds the old labels.


def _run(task: Task) -> Json:
    policy, selector, remediation = Policy.of(task.params), label_selector(task), Remediation(task)
    with connect(task) as session:
        found = survey(session, policy, selector)
        reasons = {assessment.machine.resource: assessment.reason for assessment in found.assessments}
        plan = Plan(Verb.LABEL, found.findings, found.actions, FIXABLE, reasons)
        subject = _Machines(policy, session.identity.platform, found.selectors)
        return remediation.result(session, subject, plan, machines=found.machines)


JOB = Job(_run, {**OPTIONS, **WRITER_OPTIONS}, paths=WRITER_PATHS)
