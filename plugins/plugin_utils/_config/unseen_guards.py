"""Finds the guards that a user has written and that would reach no cluster. Each is told as a sentence."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Any

from ansible.errors import AnsibleError

from ...module_utils._errors import InputError
from ...module_utils._model.freeze import is_frozen
from ...module_utils._model.waiver import Waiver
from ...module_utils._text.display import one_line
from .connection import CONNECTION_VARIABLES
from .fleet import CLUSTERS_GROUP, Fleet
from .host_patterns import HostPattern
from .inventory import Inventory, Layer
from .misspellings import judge_name
from .other_inventories import names_in_other_inventories
from .precedence import FROZEN
from .table import public_variables
from .variables import Variables, is_empty, items_of
from .vars_folders import ignored_folders, unowned_vars, unread_vars

ABSENT = "fleetward_absent"

_ALIKE = 0.8
_SIGNS_OF_A_SERVER = ("ansible_host", "ansible_connection", "ansible_user")
_CHOOSE_THE_CLUSTER_OR_THE_CHECKS = (*CONNECTION_VARIABLES, "fleetward_check_files", "fleetward_undo_from")


def guards_in_ignored_folders(fleet: Fleet, hosts: Sequence[str]) -> Iterator[str]:
    """Ansible reads group_vars and host_vars beside the file that holds a play, and not beside one that imports it."""
    for folder in ignored_folders(fleet.inventory):
        for host in hosts:
            try:
                names = _names_that_a_folder_changes(fleet, folder, host)
            except AnsibleError as error:
                if host not in fleet.hosts:
                    continue
                yield f"The group_vars or host_vars in {folder} may hold a guard, and cannot be read: {one_line(error)}"
                break
            if names:
                yield (
                    f"The group_vars or host_vars in {folder} set {names[0]} for {one_line(host)}, but Ansible does "
                    "not read them for a play in another folder; move them beside the inventory."
                )
                break


def guards_in_unread_files(inventory: Inventory, folders: list[str]) -> Iterator[str]:
    for folder in folders:
        for path, layer in unread_vars(inventory, folder):
            if guard := _first_guard(layer.variables):
                name = one_line(layer.name)
                yield (
                    f"{path} sets {guard}, but Ansible reads only the first of {name}/, {name}.yml and {name}.yaml, "
                    f"and in a folder only .yml, .yaml and .json files; move {guard} into a file that it reads."
                )


def guards_of_missing_hosts(inventory: Inventory, given: Variables, folders: list[str]) -> Iterator[str]:
    """A host that is named after its kubeconfig can be renamed by another kubeconfig, and leaves its file behind."""
    for folder in folders:
        elsewhere = None
        for path, layer in unowned_vars(inventory, folder):
            guard = _first_guard(layer.variables)
            if guard is None or _is_known_to_be_absent(layer.name, given):
                continue
            elsewhere = names_in_other_inventories(inventory, folder) if elsewhere is None else elsewhere
            if layer.name not in elsewhere:
                kind = "group" if layer.is_group else "host"
                yield (
                    f"{path} sets {guard}, but the inventory has no {kind} {one_line(layer.name)}. If that was "
                    f"renamed, rename the file; if it is gone, remove the file or list the name in {ABSENT}."
                )


def guards_outside_the_clusters(fleet: Fleet, given: Variables) -> Iterator[str]:
    """Guards on hosts and groups that the inventory has, and that are no clusters."""
    inventory, clusters = fleet.inventory, {*fleet.clusters, *fleet.set_aside}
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


def guarded_hosts_set_aside(fleet: Fleet) -> Iterator[str]:
    """Such a host has a guard that no cluster shares. That is no mistake, but it may be a cluster's twin."""
    groups, clusters = fleet.inventory.groups, set(fleet.clusters)
    for host in fleet.set_aside:
        layers = fleet.inventory.layers_that_reach(host)
        own = [layer for layer in layers if not layer.is_group or clusters.isdisjoint(groups[layer.name])]
        is_guarded = any(_first_guard(layer.variables) for layer in own)
        names = [host, *(layer.name for layer in own)]
        if is_guarded and not any(_is_known_to_be_absent(name, fleet.variables(fleet.hosts[0])) for name in names):
            yield host


def guards_of_empty_groups(inventory: Inventory) -> Iterator[str]:
    """These are worth only a warning: a group for frozen clusters is empty for most of the year."""
    for group, members in inventory.groups.items():
        for layer in [] if members else inventory.layers_of_group(group):
            if guard := _first_guard(layer.variables):
                yield f"{guard} is set on {one_line(layer)}, which has no hosts, so it guards nothing."


def waivers_for_missing_hosts(
    fleet: Fleet, waivers: Sequence[Waiver], matters: Callable[[Waiver], bool]
) -> Iterator[str]:
    """A waiver that would withhold a change, if only its `clusters` named a host that exists.

    One file of waivers can serve several inventories, so most such waivers are only reported as unused.
    """
    known, given = [*fleet.inventory.groups, *fleet.inventory.host_names], fleet.variables(fleet.hosts[0])
    for waiver in waivers:
        if waiver.until < datetime.now(UTC).date() or HostPattern(waiver.clusters).names_any_of(known):
            continue
        names = [name for name in waiver.clusters if not _is_known_to_be_absent(name, given)]
        is_doubtful = any(_may_mean_a_cluster(name, fleet, known) for name in names)
        if is_doubtful and matters(waiver):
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


def _has_generated_names(fleet: Fleet) -> bool:
    return any("fleetward_server" in fleet.inventory.host(host).vars for host in fleet.clusters)


def _first_guard(variables: Mapping[str, Any]) -> str | None:
    for name, value in variables.items():
        misspelt = judge_name(str(name))
        variable = public_variables().get(misspelt.likely or "" if misspelt else name)
        if variable and variable.is_guard and not is_empty(value) and (name != FROZEN or _may_freeze(value)):
            return str(name)
    return None


def _may_freeze(value: object) -> bool:
    try:
        return is_frozen(value)
    except AnsibleError:
        return True  # It is encrypted with a password that this run lacks.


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
            is_shared = any(name in fleet.variables(host) for host in (*fleet.hosts, *fleet.clusters))
            alone.update({} if is_shared else {name: own.raw(name)})
    return Layer("localhost", False, alone)


def _names_that_a_folder_changes(fleet: Fleet, folder: str, host: str) -> list[str]:
    seen, meant = fleet.variables(host), fleet.variables_if_run_from(folder, host)
    names = _names_that_differ(seen, meant)
    if names and fleet.task is None:
        # `meant` lacks the play's variables, so a difference may be theirs and not the folder's.
        without_folder = fleet.variables_if_run_from(fleet.inventory.loader.get_basedir(), host)
        names = [name for name in _names_that_differ(without_folder, meant) if name in names]
    # An empty value in one of the folder's files may hide a guard in another.
    for layer in fleet.inventory.layers_in(folder, host):
        emptied = {name: value for name, value in layer.variables.items() if is_empty(meant.raw(name))}
        if (guard := _first_guard(emptied)) and is_empty(seen.raw(guard)):
            names.append(guard)
    return names


def _names_that_differ(seen: Variables, meant: Variables) -> list[str]:
    """Those of our variables that matter to a write, and that the user's folder would change."""
    names = []
    for name in map(str, meant):
        misspelt, variable = judge_name(name), public_variables().get(name)
        matters = variable and (variable.is_guard or name in _CHOOSE_THE_CLUSTER_OR_THE_CHECKS)
        differs = matters and _outcome(seen, name) != _outcome(meant, name)
        if (differs and not _is_never_the_same(seen, meant, name)) or (
            misspelt and misspelt.likely and name not in seen
        ):
            names.append(name)
    return names


def _outcome(given: Variables, name: str) -> object:
    try:
        value = given.first(name, default=public_variables()[name].default)
    except InputError:
        return InputError
    return is_frozen(value) if name == FROZEN else value


def _is_never_the_same(seen: Variables, meant: Variables, name: str) -> bool:
    """A template may hold the time, or fetch a new token."""
    return bool(_outcome(seen, name) != _outcome(seen, name) and seen.raw(name) == meant.raw(name))
