from __future__ import annotations

from ..module_utils._checks import catalogue
from ..module_utils._jobs.check_fix import JOB
from ..plugin_utils._actions.check import CheckAction

catalogue.import_all()


class ActionModule(CheckAction):
    job = JOB
