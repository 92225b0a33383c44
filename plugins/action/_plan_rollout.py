"""Once, after every cluster has been read: the fleet's plan and its waves. Private to the remediate playbook."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from ..module_utils._engine.approval import Approval
from ..module_utils._errors import InputError
from ..module_utils._model.data import Json
from ..plugin_utils._actions.step import StepAction
from ..plugin_utils._report.verdict import failing_severities
from ..plugin_utils._report_folder import folder_with_backups
from ..plugin_utils._results.hosts import CHECKS_RESULT, ERROR, registered
from ..plugin_utils._rollout.candidate import Candidate
from ..plugin_utils._rollout.plan import plan_fleet, refuse_fleet
from ..plugin_utils._rollout.settings import DEFAULTS, Settings

_GROUP = "openshift_clusters"


class ActionModule(StepAction):
    def _result(self) -> Json:
        self._approvals: dict[tuple[str, str], Approval] = {}
        hosts = self._every_host()
        position = {str(host): index for index, host in enumerate(self._vars["groups"][_GROUP])}
        configured_folder = self._given.first("fleet_report_dir", "fleetward_report_dir")
        run: Json = {"report_dir": folder_with_backups(configured_folder, check_mode=self._task.check_mode)}
        try:
            failing_severities(self._given.first("fleetward_fail_on", default="incomplete"))
            settings = Settings.of({name: self._given.first(name) for name in DEFAULTS}, position)
            plans, waves = plan_fleet({host: self._candidate(own) for host, own in hosts.items()}, settings)
            run.update(canary=bool(settings.canary), max_failures=settings.max_failures)
            run.update(settle=math.ceil(settings.settle))
        except InputError as error:
            unguarded = {host: Candidate(registered(own, CHECKS_RESULT) or {}) for host, own in hosts.items()}
            plans, waves = refuse_fleet(unguarded, str(error)), []
        # By position, since a host's name may hold characters that mean something in a pattern.
        run["hosts"] = [f"{_GROUP}[{position[host]}]" for wave in waves for host in wave] or ["!all"]
        run["sizes"] = [len(wave) for wave in waves] or [1]
        return {"run": run, "clusters": {host: plan.to_dict() for host, plan in plans.items()}}

    def _candidate(self, variables: Mapping[str, Any]) -> Candidate:
        return Candidate.of(registered(variables, CHECKS_RESULT) or {}, bool(variables[ERROR]), self._approval)

    def _approval(self, source: object, max_age: object) -> Approval:
        """A fleet shares one file, which is read once."""
        if not isinstance(source, str):
            return Approval.load(source, max_age, datetime.now(UTC))
        key = source, str(max_age)
        if key not in self._approvals:
            self._approvals[key] = Approval.load(self._locate(source), max_age, datetime.now(UTC))
        return self._approvals[key]
