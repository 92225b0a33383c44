"""installer_pod_prune: delete the pods that installer_pod_info finds to be leftovers."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from .._api.client import Client
from .._checks.installer_pods.model import Pod
from .._checks.installer_pods.operators import stand_down
from .._checks.installer_pods.policy import FIXABLE
from .._engine.remediation import WRITER_OPTIONS, WRITER_PATHS, Plan, Remediation
from .._model.changes import Action, Verb
from .._model.data import Json
from .._model.kinds import PODS, Api
from .._model.request_errors import ClusterError
from .._sources.session import connect
from .._text.files import MIB
from ._job import Job, Task
from .installer_pod_info import OPTIONS, Request, read_operator, survey

_LOG_LIMITS = {"tailLines": "20000", "limitBytes": str(8 * MIB)}


@dataclass(slots=True)
class _Pods:
    client: Client
    request: Request
    keep_manifests: bool
    api: Api = PODS
    manifests: dict[str, str] = field(default_factory=dict)
    """By UID, as JSON text, which takes a fraction of the memory of the parsed form."""

    def convert(self, data: Json) -> Pod:
        pod = self.request.pod(data)
        if self.keep_manifests:
            self.manifests[pod.uid] = json.dumps(data)
        return pod

    def objection(self, namespace: str) -> str | None:
        obstacle = stand_down(namespace, read_operator(self.client, namespace))
        return obstacle.message if obstacle else None

    def replan(self, action: Action, current: Json) -> Action | str:
        pod = self.convert(current)
        same = pod.role and pod.selected and not pod.terminating and pod.phase in ("Succeeded", "Failed")
        return action if same else "It is no longer a finished installer or pruner pod that may be deleted."

    def backup(self, action: Action) -> Json:
        manifest = {"apiVersion": "v1", "kind": "Pod", **json.loads(self.manifests[action.uid])}
        content: Json = {"manifest": manifest}
        if manifest["status"]["phase"] == "Failed":
            content.update(logs={}, log_errors={})
            name, namespace = str(action.resource.name), str(action.resource.namespace)
            for container in (entry["name"] for entry in manifest["spec"].get("containers", ())):
                query = {"container": container, **_LOG_LIMITS}
                try:
                    content["logs"][container] = self.client.get_log(PODS, name, namespace, query)
                except ClusterError as error:
                    content["log_errors"][container] = str(error)
        return content


def _run(task: Task) -> Json:
    request, remediation = Request.of(task), Remediation(task)
    with connect(task) as session:
        subject = _Pods(session.client, request, remediation.saves_backups)
        found = survey(session, request, subject.convert)
        reasons = {decision.pod.resource: decision.reason for decision in found.decisions}
        plan = Plan(Verb.DELETE, found.findings, found.actions, FIXABLE, reasons)
        return remediation.result(session, subject, plan, pods=found.pods)


JOB = Job(_run, {**OPTIONS, **WRITER_OPTIONS}, paths=WRITER_PATHS)
