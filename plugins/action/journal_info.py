"""Reads a saved journal on the controller."""

from __future__ import annotations

from ansible.plugins.action import ActionBase

from ..module_utils._findings import Json
from ..plugin_utils._journal.info import journal_info
from ..plugin_utils._plain import plain


class ActionModule(ActionBase):
    _requires_connection = False
    _supports_check_mode = True

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        result: Json = super().run(tmp, task_vars)
        return {**result, **journal_info(plain(self._task.args), self._loader.get_basedir())}
