"""For each host: run check_info as its variables say. Private to the role `checks`.

Unlike a playbook, a role has no step that could tell before the fork which checks its hosts use.
"""

from __future__ import annotations

from ..module_utils._checks import catalogue
from . import _read_cluster

catalogue.import_all()


class ActionModule(_read_cluster.ActionModule):
    pass
