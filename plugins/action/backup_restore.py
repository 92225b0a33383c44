from __future__ import annotations

from ..module_utils._checks import catalogue
from ..module_utils._jobs.backup_restore import JOB
from ..plugin_utils._actions.cluster import ClusterAction

catalogue.import_all()


class ActionModule(ClusterAction):
    job = JOB
