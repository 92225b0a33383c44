"""At the start: fail when no cluster matches, and say what to import before the fork. Private to the playbooks."""

from __future__ import annotations

from ..module_utils._checks import catalogue
from ..module_utils._errors import InputError
from ..module_utils._model.data import Json
from ..plugin_utils._actions.step import StepAction
from ..plugin_utils._config.fleet import CLUSTERS_GROUP

_MAY_NAME_OTHER_CHECKS = (
    "fleetward_checks",
    "fleetward_skip_checks",
    "fleetward_check_files",
    "fleetward_fixes",
    "fleetward_target_version",
)

catalogue.import_defaults()


class ActionModule(StepAction):
    def _result(self) -> Json:
        hosts = self._every_host()
        if hosts.keys().isdisjoint(self._vars["groups"].get(CLUSTERS_GROUP, ())):
            raise InputError(
                f"No cluster matches; check the inventory's group {CLUSTERS_GROUP} and any --limit, "
                "or set fleetward_kubeconfigs or fleetward_gathers."
            )
        defined = {name for variables in (self._vars, *hosts.values()) for name in variables}
        return {
            "needs_other_checks": not defined.isdisjoint(_MAY_NAME_OTHER_CHECKS),
            # A single host's task does better to import just the reader that it uses.
            "needs_readers": len(hosts) > 1 and not defined.isdisjoint(_may_name_files()),
        }


def _may_name_files() -> list[str]:
    names = ["fleetward_gather"]
    for check in catalogue.CHECKS_WITH_A_ROLE:
        names += [name for name, option in check.variables.items() if option in check.paths]
    return names
