"""The variables that guard one cluster against writes. The roles and the fleet's plan read them the same way."""

from __future__ import annotations

import os

from ...module_utils._checks.catalogue import CHECKS_WITH_A_ROLE
from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from ...module_utils._text.spelling import closest
from .._rollout.settings import DEFAULTS
from .variables import Variables, whole_number

SHARED = "fleetward"
"""The prefix of the variables that hold for every check. A check that has a role also has its own."""
OWN_PREFIXES = tuple(check.id for check in CHECKS_WITH_A_ROLE if check.fix)

_GUARDS = ("approved", "approved_max_age", "frozen", "max_changes", *(name.partition("_")[2] for name in DEFAULTS))


def writer_options(given: Variables, prefix: str = SHARED) -> Json:
    """A writing module's guards. A role's own variable outranks the shared one."""
    _refuse_misspellings(given)
    approved = given.first(f"{prefix}_approved", "fleetward_approved")
    if approved is None and "fleetward_approved" in given:
        raise InputError("fleetward_approved is null; give an audit's fleet.json, or leave the variable out.")
    limit = f"{prefix}_max_changes" if given.first(f"{prefix}_max_changes") is not None else "fleetward_max_changes"
    reports = given.first("fleetward_report_dir") or "fleetward-reports"
    return {
        "approved": approved,
        "approved_max_age": given.first(f"{prefix}_approved_max_age", "fleetward_approved_max_age", default="24h"),
        "frozen": given.first("fleetward_frozen", default=False),
        "max_changes": whole_number(given.first(limit, default=500), limit),
        "backup_dir": given.first(f"{prefix}_backup_dir", default=os.path.join(str(reports), "backup")),
    }


def cluster_guards(given: Variables) -> Json:
    """All of a host's guards, by prefix. Only its own task sees them, since hostvars lacks a play's variables."""
    return {prefix: writer_options(given, prefix) for prefix in (SHARED, *OWN_PREFIXES)}


def refuse_guards_of_other_roles(given: Variables) -> None:
    """One run of check_fix has one approval and one limit, so a guard for a single check would go unseen."""
    for prefix in OWN_PREFIXES:
        for guard in ("approved", "approved_max_age", "max_changes"):
            if given.first(f"{prefix}_{guard}") is not None:
                raise InputError(f"The role checks does not read {prefix}_{guard}; set fleetward_{guard} in its place.")


def _refuse_misspellings(given: Variables) -> None:
    for name in given:
        suffix = name.removeprefix(f"{SHARED}_")
        if suffix != name and suffix not in _GUARDS and (likely := closest(suffix, _GUARDS)):
            raise InputError(f"{name} is not a variable of this collection; did you mean {SHARED}_{likely}?")
