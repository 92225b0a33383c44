"""For each host: run check_info as its variables say. Private to the role `checks`.

Unlike a playbook, a role has no step that could tell before the fork which checks its hosts use.
"""

from __future__ import annotations

from ..module_utils._checks import catalogue
from ..module_utils._model.data import Json
from ..plugin_utils._actions.reading import ReadingAction

catalogue.import_all()


class ActionModule(ReadingAction):
    def _result(self) -> Json:
        return self._read({})
