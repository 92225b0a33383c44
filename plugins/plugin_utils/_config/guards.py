"""The variables that guard one cluster against writes. The roles and the fleet's plan read them the same way."""

from __future__ import annotations

import os

from ...module_utils._checks.catalogue import CHECKS_WITH_A_ROLE
from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from ...module_utils._model.freeze import is_frozen
from .._report_folder import refuse_unexpanded_template
from .inventory import Inventory, Layer
from .misspellings import unknown_variables
from .table import default_of
from .variables import Variables, is_empty, whole_number

SHARED = "fleetward"
"""The prefix of the variables that hold for every check. A check that has a role also has its own."""
OWN_PREFIXES = tuple(check.id for check in CHECKS_WITH_A_ROLE if check.fix)

FROZEN = "fleetward_frozen"
_LOST_WHEN_EMPTY = (
    *("fleetward_checks", "fleetward_skip_checks", "fleetward_check_options", "fleetward_waivers"),
    *("fleetward_max_changes", "fleetward_approved_max_age", "fleetward_fleet_max_changes"),
    *("fleetward_stages", "fleetward_canary", "fleetward_waves", "fleetward_settle"),
)


def writer_options(given: Variables, prefix: str = SHARED) -> Json:
    """A writing module's guards. A role's own variable outranks the shared one."""
    _refuse_misspellings(given)
    _refuse_emptied_guards(given)
    approved = given.first(f"{prefix}_approved", "fleetward_approved")
    if approved is None and "fleetward_approved" in given:
        raise InputError("fleetward_approved is null; give an audit's fleet.json, or leave the variable out.")
    limit = f"{prefix}_max_changes" if given.first(f"{prefix}_max_changes") is not None else "fleetward_max_changes"
    max_age = "fleetward_approved_max_age"
    reports = str(given.first("fleetward_report_dir") or "fleetward-reports")
    backup_dir = given.first(f"{prefix}_backup_dir", default=os.path.join(reports, "backup"))
    refuse_unexpanded_template(str(backup_dir))
    return {
        "approved": approved,
        "approved_max_age": given.first(f"{prefix}_approved_max_age", max_age, default=default_of(max_age)),
        "frozen": freeze_of(given),
        "max_changes": whole_number(given.first(limit, default=default_of("fleetward_max_changes")), limit),
        "backup_dir": backup_dir,
    }


def _refuse_misspellings(given: Variables) -> None:
    for unknown in unknown_variables(given):
        if unknown.likely:
            raise InputError(str(unknown))


def refuse_guards_of_other_roles(given: Variables) -> None:
    """One run of check_fix has one approval and one limit, so a guard for a single check would go unseen."""
    for prefix in OWN_PREFIXES:
        for guard in ("approved", "approved_max_age", "max_changes"):
            if given.first(f"{prefix}_{guard}") is not None:
                raise InputError(f"The role checks does not read {prefix}_{guard}; set fleetward_{guard} in its place.")


def freeze_of(given: Variables) -> object:
    """The host's freeze. Ansible's precedence alone does not thaw it: that takes a `false` in a narrower place."""
    value = given.first(FROZEN, default="")
    inventory = _inventory_of(given)
    if is_frozen(value) or FROZEN not in given or inventory is None:
        return value or False
    said: list[tuple[Layer, object]] = []
    for layer in inventory.layers_that_reach(str(given.raw("inventory_hostname"))):
        if FROZEN in layer.variables:
            said.append((layer, given.evaluate(FROZEN, layer.variables[FROZEN])))
    thawing = [layer for layer, own in said if not is_empty(own) and not is_frozen(own)]
    is_from_the_inventory = any(layer.variables[FROZEN] == given.raw(FROZEN) for layer, _own in said)
    if not is_empty(value) and (not is_from_the_inventory or FROZEN in inventory.variable_manager.extra_vars):
        return False
    for layer, own in said:
        if is_frozen(own) and not any(_is_narrower(other, layer, inventory) for other in thawing):
            return own
    return False


def _is_narrower(layer: Layer, than: Layer, inventory: Inventory) -> bool:
    if not layer.is_group or not than.is_group:
        return not layer.is_group and than.is_group
    group, other = inventory.group(layer.name), inventory.group(than.name)
    is_a_part = set(inventory.groups[layer.name]) < set(inventory.groups[than.name])
    return bool(is_a_part or other in group.get_ancestors() or group.priority > other.priority)


def _refuse_emptied_guards(given: Variables) -> None:
    """A name with nothing after it would put the default in the place of a group's guard."""
    inventory = _inventory_of(given)
    for name in _LOST_WHEN_EMPTY:
        if inventory is None or name not in given or not is_empty(given.first(name)):
            continue
        for layer in inventory.layers_that_reach(str(given.raw("inventory_hostname"))):
            if not is_empty(given.evaluate(name, layer.variables.get(name))):
                raise InputError(f"{name} is empty, which hides its value on {layer}; give it a value, or remove it.")


def _inventory_of(given: Variables) -> Inventory | None:
    return Inventory(given.raw("hostvars")) if "hostvars" in given else None
