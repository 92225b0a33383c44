"""For each host: run check_info as its variables say. Private to the playbooks.

In a remediation, the result also holds what the fleet's plan needs, such as the operators' health.
"""

from __future__ import annotations

from ..module_utils._jobs.check_info import JOB
from ..module_utils._model.data import Json
from ..plugin_utils._actions.check import CheckAction
from ..plugin_utils._config.connection import connection_options
from ..plugin_utils._config.guards import OWN_PREFIXES, SHARED


class ActionModule(CheckAction):
    def _result(self) -> Json:
        # As an argument of the task, it would be a template that each worker has to compile.
        if not self._vars.get("__fleetward_to_remediate"):
            return self._read({})
        has_approval = any(self._given.raw(f"{prefix}_approved") is not None for prefix in (SHARED, *OWN_PREFIXES))
        return self._read({"health": True, "explain": has_approval})

    def _read(self, extra_options: Json) -> Json:
        chosen = self._host_checks()
        if chosen.checks:
            options = {**connection_options(self._given), **chosen.options, **extra_options}
            return {**self._run_job(JOB, "check_info", options), "roles": chosen.roles}
        if chosen.roles:
            return {"changed": False, "findings": [], "actions": [], "checks": {}, "roles": chosen.roles}
        return {"changed": False, "skipped": True, "msg": "No check is chosen for this host."}
