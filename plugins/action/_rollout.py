"""The steps that the remediate and undo playbooks take between their roles. Private to those playbooks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase

from ..module_utils._checks.machine_labels.model import NAMESPACE
from ..module_utils._engine.approval import Approval
from ..module_utils._errors import FleetwardError, InputError
from ..module_utils._model.changes import Outcome
from ..module_utils._model.data import Json
from ..module_utils._model.findings import Resource
from ..plugin_utils._hosts import ERROR, PLAN, WAVE, raw_variables, registered, results_of
from ..plugin_utils._paths import locate
from ..plugin_utils._plain import plain
from ..plugin_utils._report.verdict import failing_severities
from ..plugin_utils._report_folder import report_folder
from ..plugin_utils._rollout.confirm import Readings, merged_actions, problems, reason_to_halt
from ..plugin_utils._rollout.guards import Variables
from ..plugin_utils._rollout.plan import WRITERS, Candidate, plan_fleet, refuse_fleet, shared_freezes
from ..plugin_utils._rollout.settings import DEFAULTS, Settings

_GROUP = "openshift_clusters"
_GUARDS = "__fleetward_guards"
_HEALTH = "__fleetward_health"
_TURN = "__fleetward_turn"
_WRITTEN = "__fleetward_written"


class ActionModule(ActionBase):
    _supports_check_mode = True
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        result: Json = super().run(tmp, task_vars)
        self._vars = task_vars or {}
        self._given = Variables(self._vars, self._templar.template)
        self._approvals: dict[object, Approval] = {}
        step = getattr(self, f"_{self._task.args['step']}")
        try:
            return {**result, "changed": False, "_ansible_verbose_override": True, **step()}
        except FleetwardError as error:
            return {**result, "changed": False, "failed": True, "msg": str(error)}

    def _guards(self) -> Json:
        """For each host: its own guards. Only its own task sees them all, since hostvars lacks a play's variables."""
        by_role = {role: self._given.guards(role) for role in WRITERS}
        limits = {role: guards["max_changes"] for role, guards in by_role.items()}
        return {
            "frozen": self._given.first("fleetward_frozen", default=False),
            "limits": {"fleetward": self._given.limit("fleetward_max_changes"), **limits},
            "approvals": {
                role: [guards["approved"], guards["approved_max_age"]]
                for role, guards in by_role.items()
                if guards["approved"] is not None
            },
        }

    def _prepare_undo(self) -> Json:
        """Once: the folder, and each host's freeze."""
        hosts = {}
        for host, own in self._every_host().items():
            cluster = (registered(own, _HEALTH) or {}).get("cluster") or {}
            hosts[host] = cluster.get("id"), plain(own[_GUARDS].get("frozen", False))
        return {**self._open(), "frozen": shared_freezes(hosts)}

    def _every_host(self) -> dict[str, Mapping[str, Any]]:
        return {str(host): raw_variables(self._vars, host) for host in self._vars["ansible_play_hosts_all"]}

    def _open(self) -> Json:
        """Once: settle the run's folder, which backups need before there is a report."""
        folder = report_folder(self._given.first("fleet_report_dir", "fleetward_report_dir"))
        try:
            if not self._task.check_mode:
                Path(folder, "backup").mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The backup folder in {folder} cannot be created: {error.strerror}.") from None
        return {"report_dir": folder}

    def _plan(self) -> Json:
        """Once, after every cluster has been read."""
        variables = self._every_host()
        position = {str(host): index for index, host in enumerate(self._vars["groups"][_GROUP])}
        run = self._open()
        try:
            failing_severities(self._given.first("fleetward_fail_on", default="incomplete"))
            settings = Settings.of({name: self._given.first(name) for name in DEFAULTS}, position)
            turns, waves = plan_fleet({host: self._candidate(own) for host, own in variables.items()}, settings)
            run.update(canary=bool(settings.canary), max_failures=settings.max_failures)
            run.update(settle=math.ceil(settings.settle))
        except InputError as error:
            turns, waves = refuse_fleet({host: results_of(own) for host, own in variables.items()}, str(error)), []
        # By position, since a host's name may hold characters that mean something in a pattern.
        run["hosts"] = [f"{_GROUP}[{position[host]}]" for wave in waves for host in wave] or ["!all"]
        run["sizes"] = [len(wave) for wave in waves] or [1]
        return {"run": run, "turns": {host: turn.to_dict() for host, turn in turns.items()}}

    def _candidate(self, variables: Mapping[str, Any]) -> Candidate:
        guards = plain(variables[_GUARDS])
        if guards.get("failed"):
            return Candidate(results_of(variables), failed=True)
        return Candidate(
            results=results_of(variables),
            health=registered(variables, _HEALTH),
            failed=bool(variables[ERROR]),
            frozen=guards["frozen"],
            limits=guards["limits"],
            approvals={check: self._approval(*given) for check, given in guards["approvals"].items()},
            reasons=_reasons(variables) if guards["approvals"] else {},
        )

    def _approval(self, source: object, max_age: object) -> Approval:
        """A fleet shares one file, which is read once."""
        if not isinstance(source, str):
            return Approval.load(source, max_age, datetime.now(UTC))
        key = source, str(max_age)
        if key not in self._approvals:
            path = locate(source, self._loader.get_basedir())
            self._approvals[key] = Approval.load(path, max_age, datetime.now(UTC))
        return self._approvals[key]

    def _turn(self) -> Json:
        """For each host of a wave: its share of the plan, as options for the writers."""
        variables = raw_variables(self._vars, self._vars["inventory_hostname"])
        turn = plain(variables[PLAN]["turns"][self._vars["inventory_hostname"]])
        actions = [action for action in turn["actions"] if action["outcome"] == Outcome.PLANNED]
        approved = {"cluster": {"id": turn["cluster_id"]}, "actions": actions}
        share = {"approved": approved, "backup_dir": str(Path(variables[PLAN]["run"]["report_dir"], "backup"))}
        return {"share": share, "health": registered(variables, _HEALTH)}

    def _keep(self) -> Json:
        """For each host of a wave: the writers' results, before reading again registers over them."""
        results = results_of(raw_variables(self._vars, self._vars["inventory_hostname"]))
        return {"writers": {check: result for check, result in results.items() if check in WRITERS}}

    def _judge(self) -> Json:
        """Once for each wave."""
        everyone, wave = self._vars["ansible_play_hosts_all"], self._vars["ansible_play_batch"]
        start = everyone.index(wave[0])
        failed = plain(raw_variables(self._vars, everyone[start - 1])[WAVE]["failed_hosts"]) if start else []
        clusters = {}
        for host in map(str, wave):
            variables = raw_variables(self._vars, host)
            turn, written = plain(variables[PLAN]["turns"][host]), plain(variables[_WRITTEN]["writers"])
            after = Readings(results_of(variables), registered(variables, _HEALTH) or {})
            notes = problems(turn, written, plain(variables[_TURN]["health"]), None if self._task.check_mode else after)
            clusters[host] = {"actions": merged_actions(turn["actions"], written), "notes": notes}
            failed += [host] if notes else []
        run = variables[PLAN]["run"]
        tried = Outcome.PLANNED if self._task.check_mode else Outcome.APPLIED
        proven = any(action["outcome"] == tried for done in clusters.values() for action in done["actions"])
        halted = reason_to_halt(failed, run["max_failures"], is_canary=run["canary"] and not start, proven=proven)
        return {"clusters": clusters, "failed_hosts": failed, "halted": halted or ""}


def _reasons(variables: Mapping[str, Any]) -> dict[Resource, str]:
    """What the fresh audit says of each object, to explain an approved action that it no longer plans."""
    pods = plain(variables.get("installer_pods_result", {}).get("pods", []))
    machines = plain(variables.get("machine_labels_result", {}).get("machines", []))
    return {
        **{Resource("Pod", pod["namespace"], pod["name"]): pod["reason"] for pod in pods},
        **{Resource("Machine", NAMESPACE, machine["name"]): machine["reason"] for machine in machines},
    }
