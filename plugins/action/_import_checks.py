"""Imports every check. Private to the playbooks.

Ansible imports a task's action in its main process, so the workers of all later tasks share what this file imports.
"""

from __future__ import annotations

from ..module_utils._checks import catalogue
from ..module_utils._model.data import Json
from ..plugin_utils._actions.step import StepAction

catalogue.import_all()


class ActionModule(StepAction):
    def _result(self) -> Json:
        return {}
