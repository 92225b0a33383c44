"""The variables that guard one cluster against writes. The roles and the fleet's plan read them the same way."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from ...module_utils._text.display import one_line
from ...module_utils._text.spelling import closest
from .._plain import plain
from .settings import DEFAULTS, whole_number

_PREFIX = "fleetward_"
_GUARDS = ("approved", "approved_max_age", "frozen", "max_changes", *(name.removeprefix(_PREFIX) for name in DEFAULTS))


class Variables:
    """A task's variables. Jinja's default filter would take a misspelling inside one for a variable that is not set."""

    def __init__(self, variables: Mapping[str, Any], template: Callable[[Any], Any]) -> None:
        self._variables, self._template = variables, template

    def first(self, *names: str, default: object = None) -> Any:
        for name in names:
            try:
                value = plain(self._template(self._variables.get(name)))
            except AnsibleError as error:
                raise InputError(f"{name} cannot be evaluated: {one_line(error)}") from None
            if value is not None:
                return value
        return default

    def limit(self, *names: str) -> int:
        name = next((name for name in names if self.first(name) is not None), names[-1])
        return whole_number(self.first(name, default=500), name)

    def guards(self, role: str) -> Json:
        """A writer's options, less `backup_dir`. A role's own variable outranks the one that all roles share."""
        self._refuse_misspellings()
        approved = self.first(f"{role}_approved", "fleetward_approved")
        if approved is None and "fleetward_approved" in self._variables:
            raise InputError("fleetward_approved is null; give an audit's fleet.json, or leave the variable out.")
        return {
            "approved": approved,
            "approved_max_age": self.first(f"{role}_approved_max_age", "fleetward_approved_max_age", default="24h"),
            "frozen": self.first("fleetward_frozen", default=False),
            "max_changes": self.limit(f"{role}_max_changes", "fleetward_max_changes"),
        }

    def _refuse_misspellings(self) -> None:
        for name in self._variables:
            suffix = name.removeprefix(_PREFIX)
            if suffix != name and suffix not in _GUARDS and (likely := closest(suffix, _GUARDS)):
                raise InputError(f"{name} is not a variable of this collection; did you mean {_PREFIX}{likely}?")
