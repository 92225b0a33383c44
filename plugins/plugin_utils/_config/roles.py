"""A check's own role takes its options from its own variables. The shared ones must still hold it back."""

from __future__ import annotations

from ...module_utils._checks.catalogue import ALL, BUILT_IN, SETS, members
from ...module_utils._engine.selection import SELECTION_OPTIONS, names_in
from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from ...module_utils._model.freeze import is_frozen
from ...module_utils._validation import validate
from .guards import SHARED, writer_options
from .precedence import refuse_hidden_guards
from .variables import Variables


def options_of_a_role(given: Variables, check: str) -> Json:
    """The guards of the role's writing module. A role whose fix is turned off is skipped, as under a freeze."""
    options = writer_options(given, check)
    refuse_hidden_guards(given, SHARED)
    chosen = chosen_on(given)
    _refuse_unread_options(given, check, chosen["check_options"].get(check))
    if is_frozen(options["frozen"]):
        return options
    if check not in names_in(chosen["fixes"]):
        return {**options, "frozen": f"fleetward_fixes does not name {check}"}
    for name in names_in(chosen["skip_checks"]):
        if name == check or (name in (*SETS, ALL) and check in members(name)):
            return {**options, "frozen": f"fleetward_skip_checks names {name}"}
    return options


def chosen_on(given: Variables) -> Json:
    """The host's `fixes`, `skip_checks` and `check_options`, with their defaults."""
    if "fleetward_fixes" in given and given.first("fleetward_fixes") is None:
        raise InputError("fleetward_fixes is null; give [] for no fixes, or leave the variable out.")
    values = {option: given.first(f"fleetward_{option}") for option in ("fixes", "skip_checks", "check_options")}
    return validate(values, SELECTION_OPTIONS, "the checks")


def _refuse_unread_options(given: Variables, check: str, own: object) -> None:
    for name, option in BUILT_IN[check].variables.items():
        value = own.get(option) if isinstance(own, dict) else None
        if value is not None and value != given.first(name):
            raise InputError(f"The role {check} does not read {option} in fleetward_check_options; set {name} as well.")
