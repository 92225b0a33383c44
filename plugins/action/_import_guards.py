"""Imports the lookup that the writing roles call, which each of their workers would otherwise compile for itself."""

from __future__ import annotations

from ..lookup import _guards  # noqa: F401
from ..plugin_utils._actions.step import ImportAction


class ActionModule(ImportAction):
    pass
