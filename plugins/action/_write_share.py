"""For each host of a wave: make its share of the fleet's plan. Private to the remediate playbook."""

from __future__ import annotations

import os

from ..module_utils._jobs.check_fix import JOB
from ..module_utils._model.change import Outcome
from ..module_utils._model.data import Json
from ..plugin_utils._actions.check import CheckAction
from ..plugin_utils._config.connection import connection_options
from ..plugin_utils._plain import plain
from ..plugin_utils._results.hosts import PLAN, raw_variables


class ActionModule(CheckAction):
    def _result(self) -> Json:
        host = self._vars["inventory_hostname"]
        fleet_plan = raw_variables(self._vars, host)[PLAN]
        own_plan = plain(fleet_plan["clusters"][host])
        share = [action for action in own_plan["actions"] if action["outcome"] == Outcome.PLANNED]
        fixes = list(dict.fromkeys(action["check"] for action in share))
        chosen = self._host_checks()
        # No variable can widen the share that the plan has counted, or move the backups.
        options = {
            **connection_options(self._given),
            **chosen.options,
            "skip_checks": [*chosen.options["skip_checks"], *(check for check in chosen.checks if check not in fixes)],
            "fixes": fixes,
            "approved": {"cluster": {"id": own_plan["cluster_id"]}, "actions": share},
            "max_changes": len(share),
            "frozen": self._given.first("fleetward_frozen", default=False),
            "backup_dir": os.path.join(plain(fleet_plan["run"]["report_dir"]), "backup"),
        }
        result = self._run_job(JOB, "check_fix", options)
        # The checks' details come from the reading that follows.
        return {key: value for key, value in result.items() if key != "checks"}
