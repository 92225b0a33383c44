"""Finds the guards that a user has written and that would reach no cluster. Each is told as a sentence."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils._errors import InputError
from ...module_utils._model.change import Change
from ...module_utils._model.findings import Severity
from ...module_utils._model.freeze import is_frozen
from ...module_utils._model.waiver import Waiver
from ...module_utils._text.display import one_line
from .fleet import CLUSTERS_GROUP, Fleet
from .guards import FROZEN
from .host_patterns import HostPattern
from .inventory import Inventory, Layer
from .misspellings import judge_name
from .table import public_variables
from .variables import Variables, is_empty, items_of
from .vars_folders import ignored_folders, names_in_other_inventories, unowned_vars

ABSENT = "fleetward_absent"

_ALIKE = 0.8
_SIGNS_OF_A_SERVER = ("ansible_host", "ansible_connection", "ansible_user")
_CHOOSE_THE_CLUSTER_OR_THE_CHECKS = (
    *("fleetward_kubeconfig", "fleetward_context", "fleetward_connection", "fleetward_gather"),
    *("fleetward_check_files", "fleetward_undo_from"),
)


def guards_in_ignored_folders(fleet: Fleet) -> Iterator[str]:
    """Ansible reads group_vars and host_vars beside the file that holds a play. That file is ours, not the user's."""
    for folder in ignored_folders(fleet.inventory):
        for host in fleet.clusters:
            try:
                meant = fleet.variables_if_run_from(folder, host)
            except AnsibleError as error:
                if host not in fleet.hosts:
                    continue
                yield f"The group_vars or host_vars in {folder} may hold a guard, and cannot be read: {one_line(error)}"
                break
            if name := _first_that_differs(fleet.variables(host), meant):
                yield (
                    f"The group_vars or host_vars in {folder} set {name} for {one_line(host)}, but Ansible does not "
                    "read them for a collection's playbook; move them beside the inventory."
                )
                break


def guards_of_missing_hosts(inventory: Inventory, given: Variables, folders: list[str]) -> Iterator[str]:
    """A host that is named after its kubeconfig can be renamed by another kubeconfig, and leaves its file behind."""
    for folder in folders:
        for path, layer in unowned_vars(inventory, folder):
            guard = _first_guard(layer.variables)
            if guard is None or _is_known_to_be_absent(layer.name, given):
                continue
            if layer.name not in names_in_other_inventories(inventory, folder):
                kind = "group" if layer.is_group else "host"
                yield (
                    f"{path} sets {guard}, but the inventory has no {kind} {one_line(layer.name)}. If that was "
                    f"renamed, rename the file; if it is gone, remove the file or list the name in {ABSENT}."
                )


def guards_outside_the_clusters(fleet: Fleet, given: Variables) -> Iterator[str]:
    """Guards on hosts and groups that the inventory has, and that are no clusters."""
    inventory, clusters = fleet.inventory, set(fleet.clusters)
    layers: list[Layer] = []
    for group, members in inventory.groups.items():
        if members and clusters.isdisjoint(members):
            layers += inventory.layers_of_group(group)
    has_generated_names = _has_generated_names(fleet)
    for host in dict.fromkeys([*inventory.host_names, "localhost"]):
        if host not in clusters:
            layers += inventory.layers_of_host(host)
            layers += _inherited_by_a_bare_name(inventory, host) if has_generated_names else []
    layers.append(_facts_of_localhost_alone(fleet))
    for layer in layers:
        guard = _first_guard(layer.variables)
        if guard and not _is_known_to_be_absent(layer.name, given):
            yield (
                f"{guard} is set on {one_line(layer)}, which is not in {CLUSTERS_GROUP}, so it guards nothing. "
                f"Set it on the cluster's present name, or list {one_line(layer.name)} in {ABSENT}."
            )


def guards_of_empty_groups(inventory: Inventory) -> Iterator[str]:
    """These are worth only a warning: a group for frozen clusters is empty for most of the year."""
    for group, members in inventory.groups.items():
        for layer in [] if members else inventory.layers_of_group(group):
            if guard := _first_guard(layer.variables):
                yield f"{guard} is set on {one_line(layer)}, which has no hosts, so it guards nothing."


def waivers_for_missing_hosts(fleet: Fleet, waivers: Sequence[Waiver], planned: Sequence[Change]) -> Iterator[str]:
    """A waiver that would withhold a change, if only its `clusters` named a host that exists.

    One file of waivers can serve several inventories, so most such waivers are only reported as unused.
    """
    known, given = [*fleet.inventory.groups, *fleet.inventory.host_names], fleet.variables(fleet.hosts[0])
    for waiver in waivers:
        if waiver.until < datetime.now(UTC).date() or HostPattern(waiver.clusters).names_any_of(known):
            continue
        names = [name for name in waiver.clusters if not _is_known_to_be_absent(name, given)]
        is_doubtful = any(_may_mean_a_cluster(name, fleet, known) for name in names)
        if is_doubtful and any(_would_withhold(waiver, change) for change in planned):
            yield (
                f"A waiver of {waiver.check} is for {one_line(', '.join(names))}, which the inventory does not have; "
                f"correct its clusters, or list that name in {ABSENT}."
            )


def _may_mean_a_cluster(pattern: str, fleet: Fleet, known: Sequence[str]) -> bool:
    """Whether it is a typo of a name in the inventory, or may be what a cluster was called before a rename."""
    if re.search(r"[*?~\[]", pattern):
        return any(fnmatchcase(host, f"*-{pattern}") for host in fleet.clusters)
    is_part_of_a_name = any(f"-{pattern}-" in f"-{host}-" for host in fleet.clusters)
    is_a_typo = bool(difflib.get_close_matches(pattern.lower(), [name.lower() for name in known], cutoff=_ALIKE))
    return is_part_of_a_name or is_a_typo or _has_generated_names(fleet)


def _would_withhold(waiver: Waiver, change: Change) -> bool:
    return waiver.is_about(change.check, waiver.code or "", Severity.WARNING, change.resource)


def _has_generated_names(fleet: Fleet) -> bool:
    return any("fleetward_server" in fleet.inventory.host(host).vars for host in fleet.clusters)


def _first_guard(variables: Mapping[str, Any]) -> str | None:
    for name, value in variables.items():
        misspelt = judge_name(str(name))
        variable = public_variables().get(misspelt.likely or "" if misspelt else name)
        if variable and variable.is_guard and not is_empty(value) and (name != FROZEN or is_frozen(value)):
            return str(name)
    return None


def _is_known_to_be_absent(name: str, given: Variables) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in items_of(given.first(ABSENT)))


def _inherited_by_a_bare_name(inventory: Inventory, host: str) -> list[Layer]:
    """A group can list a cluster by a name that the kubeconfig inventory no longer gives it."""
    layers = inventory.layers_that_reach(host)
    is_a_server = any(name in layer.variables for layer in layers if not layer.is_group for name in _SIGNS_OF_A_SERVER)
    if is_a_server or host == "localhost" or host in inventory.groups.get("openshift_bootstrap", ()):
        return []
    return [Layer(host, False, layer.variables) for layer in layers if layer.is_group and layer.name != "all"]


def _facts_of_localhost_alone(fleet: Fleet) -> Layer:
    """An earlier play on localhost can set a guard as a fact, which no other host sees."""
    own, alone = fleet.variables("localhost"), {}
    inherited = fleet.inventory.layers_of_group("all")
    for name in public_variables():
        if name in own and not any(name in layer.variables for layer in inherited):
            is_shared = any(name in fleet.variables(host) for host in fleet.clusters)
            alone.update({} if is_shared else {name: own.raw(name)})
    return Layer("localhost", False, alone)


def _first_that_differs(seen: Variables, meant: Variables) -> str | None:
    """The first of our variables that matters to a write, and that the user's folder would change."""
    for name in map(str, meant):
        misspelt = judge_name(name)
        if misspelt and misspelt.likely and name not in seen:
            return name
        variable = public_variables().get(name)
        matters = variable and (variable.is_guard or name in _CHOOSE_THE_CLUSTER_OR_THE_CHECKS)
        if matters and _outcome(seen, name) != _outcome(meant, name) and not _is_never_the_same(seen, meant, name):
            return name
    return None


def _outcome(given: Variables, name: str) -> object:
    try:
        value = given.first(name, default=public_variables()[name].default)
    except InputError:
        return InputError
    return is_frozen(value) if name == FROZEN else value


def _is_never_the_same(seen: Variables, meant: Variables, name: str) -> bool:
    """A template may hold the time, or fetch a new token."""
    return bool(seen.raw(name) == meant.raw(name) and _outcome(seen, name) != _outcome(seen, name))
