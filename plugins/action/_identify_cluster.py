"""For each host: which cluster it reaches, and its guards. Private to the undo playbook."""

from __future__ import annotations

from ..module_utils._jobs.cluster_info import JOB
from ..module_utils._model.data import Json
from ..plugin_utils._actions.cluster import ClusterAction
from ..plugin_utils._config.connection import connection_options
from ..plugin_utils._config.guards import cluster_guards
from ..plugin_utils._config.variables import Variables
from ..plugin_utils._results.hosts import GUARDS


class ActionModule(ClusterAction):
    def _result(self) -> Json:
        given = Variables(self._vars, self._templar.template)
        return {GUARDS: cluster_guards(given), **self._run_job(JOB, "cluster_info", connection_options(given))}
