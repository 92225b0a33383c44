"""Imports every check, and the code for the user's own. Private to the playbooks."""

from __future__ import annotations

from ..module_utils._checks import catalogue
from ..plugin_utils._actions.step import ImportAction
from ..plugin_utils._config import check_files  # noqa: F401

catalogue.import_all()


class ActionModule(ImportAction):
    pass
