"""Imports the code that reads gathers and manifests. Private to the playbooks."""

from __future__ import annotations

from ..module_utils._manifests import crd_files, gate, reading  # noqa: F401
from ..module_utils._sources.gather import source  # noqa: F401
from ..plugin_utils._actions.step import ImportAction


class ActionModule(ImportAction):
    pass
