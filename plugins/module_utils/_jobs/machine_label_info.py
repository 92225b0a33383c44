"""machine_label_info: read the Machines, and decide on each one's labels."""

from __future__ import annotations

from dataclasses import dataclass

from .._api.client import Client
from .._checks.machine_labels import columns
from .._checks.machine_labels.labels import Selector
from .._checks.machine_labels.model import CHECK
from .._checks.machine_labels.policy import Assessment, Policy, assess
from .._errors import InputError
from .._model.changes import Action, skip_planned
from .._model.data import Json
from .._model.findings import Finding
from .._model.kinds import CRDS, LEGACY_CRDS, MACHINES
from .._model.request_errors import ClusterError
from .._sources.machines import MachineReader
from .._sources.session import Session, connect
from ._job import Job, Task

OPTIONS: dict[str, Json] = {
    "overwrite": {"type": "bool", "default": False},
    "mappings": {"type": "dict", "default": {}},
    "select": {"type": "str"},
    "label_selectors": {"type": "list", "elements": "str", "default": []},
}


@dataclass(frozen=True, slots=True)
class Survey:
    assessments: list[Assessment]
    selectors: list[Selector]
    findings: list[Finding]
    actions: list[Action]

    @property
    def machines(self) -> list[Json]:
        return [assessment.to_dict() for assessment in self.assessments]


def label_selector(task: Task) -> str:
    if not all(selector.strip() for selector in task.params["label_selectors"]):
        raise InputError("label_selectors has an empty item, which would match every Machine.")
    return ",".join(task.params["label_selectors"])


def survey(session: Session, policy: Policy, selector: str) -> Survey:
    reader = MachineReader(session.client, selector)
    column_findings = session.client.spawn(_column_findings, session.client)
    identity = session.identity
    machines = reader.machines()
    if not machines:
        return Survey([], [], reader.findings, [])
    selectors, blocked = reader.selectors()
    findings = [*reader.findings, *column_findings.result()]
    if identity.platform_problem and not all(machine.provider_kind for machine in machines):
        findings.append(identity.platform_problem)
    assessments = [assess(machine, policy, identity.platform, selectors) for machine in machines]
    findings += [finding for assessment in assessments for finding in assessment.findings]
    actions = [assessment.action for assessment in assessments if assessment.action]
    return Survey(assessments, selectors, findings, skip_planned(actions, blocked) if blocked else actions)


def _column_findings(client: Client) -> list[Finding]:
    try:
        crd = client.find(CRDS, columns.CRD_NAME) or client.find(LEGACY_CRDS, columns.CRD_NAME)
    except ClusterError as error:
        return [error.as_finding(CHECK, columns.CRD)]
    return columns.check_columns(crd, MACHINES.version) if crd else []


def _run(task: Task) -> Json:
    policy, selector = Policy.of(task.params), label_selector(task)
    with connect(task) as session:
        found = survey(session, policy, selector)
        return session.result(found.findings, found.actions, machines=found.machines)


JOB = Job(_run, OPTIONS)
