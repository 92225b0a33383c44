"""The steps that the remediate and undo playbooks take between their roles. Private to those playbooks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..module_utils._approval import Approval
from ..module_utils._errors import FleetwardError, InputError
from ..module_utils._findings import Json, Resource
from ..module_utils._machines.model import NAMESPACE
from ..module_utils._plan import Outcome
from ..module_utils._text import one_line
from ..plugin_utils._hosts import ERROR, PLAN, WAVE, raw_variables, registered, results_of
from ..plugin_utils._options import locate
from ..plugin_utils._plain import plain
from ..plugin_utils._report.verdict import failing_severities
from ..plugin_utils._report_folder import report_folder
from ..plugin_utils._rollout.confirm import Readings, merged_actions, problems, reason_to_halt
from ..plugin_utils._rollout.plan import WRITERS, Candidate, plan_fleet, refuse_fleet
from ..plugin_utils._rollout.settings import DEFAULTS, Settings, whole_number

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
        self._approvals: dict[object, Approval] = {}
        step = getattr(self, f"_{self._task.args['step']}")
        try:
            return {**result, "changed": False, "_ansible_verbose_override": True, **step()}
        except FleetwardError as error:
            return {**result, "changed": False, "failed": True, "msg": str(error)}

    def _setting(self, *names: str, default: object = None) -> Any:
        """The first of these variables that is set."""
        for name in names:
            try:
                value = plain(self._templar.template(self._vars.get(name)))
            except AnsibleError as error:
                raise InputError(f"{name} cannot be evaluated: {one_line(error)}") from None
            if value is not None:
                return value
        return default

    def _guards(self) -> Json:
        """For each host: its own guards. Only its own task sees them all, since hostvars lacks a play's variables."""
        names = {prefix: f"{prefix}_max_changes" for prefix in ("fleetward", *WRITERS)}
        approvals = {
            check: [source, self._setting(f"{check}_approved_max_age", "fleetward_approved_max_age", default="24h")]
            for check in WRITERS
            if (source := self._setting(f"{check}_approved", "fleetward_approved")) is not None
        }
        return {
            "frozen": self._setting("fleetward_frozen", default=False),
            "limits": {prefix: whole_number(self._setting(name, default=500), name) for prefix, name in names.items()},
            "approvals": approvals,
        }

    def _open(self) -> Json:
        """Once: settle the run's folder, which backups need before there is a report."""
        folder = report_folder(self._setting("fleet_report_dir", "fleetward_report_dir"))
        try:
            if not self._task.check_mode:
                Path(folder, "backup").mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"The backup folder in {folder} cannot be created: {error.strerror}.") from None
        return {"report_dir": folder}

    def _plan(self) -> Json:
        """Once, after every cluster has been read."""
        variables = {str(host): raw_variables(self._vars, host) for host in self._vars["ansible_play_hosts_all"]}
        position = {str(host): index for index, host in enumerate(self._vars["groups"][_GROUP])}
        run = self._open()
        try:
            failing_severities(self._setting("fleetward_fail_on", default="incomplete"))
            settings = Settings.of({name: self._setting(name) for name in DEFAULTS}, position)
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
            raise InputError(guards["msg"])
        return Candidate(
            results=results_of(variables),
            health=registered(variables, _HEALTH),
            failed=ERROR in variables,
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
        """For each host of a wave: its share of the plan, in the form that the writers take as `approved`."""
        variables = raw_variables(self._vars, self._vars["inventory_hostname"])
        turn = plain(variables[PLAN]["turns"][self._vars["inventory_hostname"]])
        actions = [action for action in turn["actions"] if action["outcome"] == Outcome.PLANNED]
        approved = {"cluster": {"id": turn["cluster_id"]}, "actions": actions}
        return {"approved": approved, "health": registered(variables, _HEALTH)}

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
        halted = reason_to_halt(failed, run["canary"] and not start, run["max_failures"])
        return {"clusters": clusters, "failed_hosts": failed, "halted": halted or ""}


def _reasons(variables: Mapping[str, Any]) -> dict[Resource, str]:
    """What the fresh audit says of each object, to explain an approved action that it no longer plans."""
    pods = plain(variables.get("installer_pods_result", {}).get("pods", []))
    machines = plain(variables.get("machine_labels_result", {}).get("machines", []))
    return {
        **{Resource("Pod", pod["namespace"], pod["name"]): pod["reason"] for pod in pods},
        **{Resource("Machine", NAMESPACE, machine["name"]): machine["reason"] for machine in machines},
    }
