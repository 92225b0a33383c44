"""Once: the undo's report folder, and each host's freeze. Private to the undo playbook."""

from __future__ import annotations

from ..module_utils._model.data import Json, dig
from ..plugin_utils._actions.step import StepAction
from ..plugin_utils._config.guards import SHARED
from ..plugin_utils._report_folder import folder_with_backups
from ..plugin_utils._results.hosts import GUARDS, IDENTIFIED, registered
from ..plugin_utils._rollout.plan import shared_freezes


class ActionModule(StepAction):
    def _result(self) -> Json:
        hosts = {}
        for host, variables in self._every_host().items():
            identified = registered(variables, IDENTIFIED)
            hosts[host] = dig(identified, "cluster", "id"), dig(identified, GUARDS, SHARED, "frozen") or False
        configured_folder = self._given.first("fleet_report_dir", "fleetward_report_dir")
        folder = folder_with_backups(configured_folder, check_mode=self._task.check_mode)
        return {"report_dir": folder, "frozen": shared_freezes(hosts)}
