"""Looks over the user's variables as a whole, for what Ansible would ignore in silence."""

from __future__ import annotations

from dataclasses import dataclass

from ...module_utils._errors import InputError
from ...module_utils._text.display import one_line
from .fleet import Fleet
from .inventory import Inventory
from .misspellings import UnknownVariable, unknown_variables
from .unseen_guards import (
    guards_in_ignored_folders,
    guards_of_empty_groups,
    guards_of_missing_hosts,
    guards_outside_the_clusters,
)
from .variables import Variables
from .vars_folders import ignored_folders


@dataclass(frozen=True, slots=True)
class Review:
    doubts: list[str]
    """Each refuses a run that writes. An audit only warns of them."""
    warnings: list[str]

    @classmethod
    def of(cls, fleet: Fleet) -> Review:
        inventory, given = fleet.inventory, fleet.variables(fleet.hosts[0])
        review = cls([], [*guards_of_empty_groups(inventory)])
        for unknown, host in _unknown_on_any_host(fleet).items():
            (review.doubts if unknown.likely else review.warnings).append(f"On {one_line(host)}, {unknown}")
        folders = list(dict.fromkeys([*inventory.folders, *ignored_folders(inventory)]))
        review.doubts.extend(guards_in_ignored_folders(fleet))
        review.doubts.extend(guards_of_missing_hosts(inventory, given, folders))
        review.doubts.extend(guards_outside_the_clusters(fleet, given))
        return review


def review_for_a_role(given: Variables) -> list[str]:
    """A role that writes sees one host. Raises on a guard that is left behind, and returns the warnings."""
    inventory = Inventory(given.raw("hostvars"))
    for doubt in guards_of_missing_hosts(inventory, given, inventory.folders):
        raise InputError(doubt)
    return [str(unknown) for unknown in unknown_variables(given) if not unknown.likely]


def _unknown_on_any_host(fleet: Fleet) -> dict[UnknownVariable, str]:
    first_host: dict[UnknownVariable, str] = {}
    for host in fleet.hosts:
        for unknown in unknown_variables(fleet.variables(host)):
            first_host.setdefault(unknown, host)
    return first_host
