"""For each host: run check_info as its variables say. Private to the playbooks.

In a remediation, the result also holds what the fleet's plan needs, such as the operators' health.
"""

from __future__ import annotations

from ansible.errors import AnsibleError
from ansible.playbook.role.include import RoleInclude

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
        roles = [{**role, "is_found": self._is_found(role["name"])} for role in chosen.roles]
        if chosen.checks:
            options = {**connection_options(self._given), **chosen.options, **extra_options}
            return {**self._run_job(JOB, "check_info", options), "roles": roles}
        if roles:
            return {"changed": False, "findings": [], "actions": [], "checks": {}, "roles": roles}
        return {"changed": False, "skipped": True, "msg": "No check is chosen for this host."}

    def _is_found(self, role: str) -> bool:
        """Including a role that is not there fails the host past any rescue, and with every host, the report."""
        play, collections = self._task.get_play(), self._task.collections
        try:
            RoleInclude.load(role, play=play, loader=self._loader, collection_list=collections)
        except AnsibleError:
            return False
        return True
