"""The group_vars and host_vars folders on disk, and the playbooks and inventories that they stand beside."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

from ansible import constants, context
from ansible.errors import AnsibleError
from ansible.inventory.data import InventoryData
from ansible.inventory.group import Group
from ansible.inventory.host import Host
from ansible.plugins.loader import inventory_loader
from ansible.vars.plugins import get_vars_from_path

from ...module_utils._errors import InputError
from ...module_utils._text.documents import load_document
from ...module_utils._text.files import MIB, read_text
from .inventory import Inventory, Layer

_IMPORTS = ("import_playbook", "ansible.builtin.import_playbook", "ansible.legacy.import_playbook")
_OUR_PLAYBOOKS = os.path.realpath(os.path.join(os.path.dirname(__file__), "../../../playbooks"))


def ignored_folders(inventory: Inventory) -> list[str]:
    """Where a user may well put group_vars and host_vars, and Ansible does not look for them in our plays."""
    likely = dict.fromkeys([*_folders_of_importing_playbooks(inventory.loader), os.path.realpath(os.curdir)])
    return [folder for folder in likely if folder not in inventory.folders and _has_vars_folder(folder)]


def _has_vars_folder(folder: str) -> bool:
    return any(os.path.isdir(os.path.join(folder, name)) for name in ("group_vars", "host_vars"))


def unowned_vars(inventory: Inventory, folder: str) -> Iterator[tuple[str, Layer]]:
    """Each file or folder in group_vars and host_vars that belongs to no group or host, with its path."""
    owners = {"group_vars": set(inventory.groups), "host_vars": {*inventory.host_names, "localhost"}}
    for kind, known in owners.items():
        place = os.path.join(folder, kind)
        for entry in sorted(os.listdir(place)) if os.path.isdir(place) else ():
            stem, extension = os.path.splitext(entry)
            name = stem if extension in constants.YAML_FILENAME_EXTENSIONS else entry
            if name in known or _is_a_leftover(entry):
                continue
            entity = Group(name) if kind == "group_vars" else Host(name)
            try:
                variables = get_vars_from_path(inventory.loader, folder, [entity], "task")
            except AnsibleError:
                continue  # It is a README, or is encrypted for another inventory.
            yield os.path.join(place, entry), Layer(name, kind == "group_vars", variables)


def _is_a_leftover(entry: str) -> bool:
    return entry.startswith(".") or entry.endswith(("~", ".bak", ".orig", ".example", ".sample"))


def names_in_other_inventories(inventory: Inventory, folder: str) -> set[str]:
    """Inventories such as dev.yml and prod.yml often share one folder, and so its group_vars and host_vars."""
    names: set[str] = set()
    for entry in os.listdir(folder):
        path = os.path.join(folder, entry)
        is_in_use = any(os.path.realpath(source) in (folder, path) for source in inventory.sources)
        if not is_in_use and not entry.startswith(".") and (plugin := _static_format_of(path)):
            data = InventoryData()
            with contextlib.suppress(AnsibleError):
                inventory_loader.get(plugin).parse(data, inventory.loader, path)
                names.update(data.hosts, data.groups)
    return names


def _static_format_of(path: str) -> str | None:
    """The plugin that reads a written inventory of clusters. Nothing is ever run."""
    if not os.path.isfile(path):
        return None
    extension = os.path.splitext(path)[1]
    if extension not in ("", ".ini", *constants.YAML_FILENAME_EXTENSIONS):
        return None
    try:
        if "openshift_clusters" not in read_text(path, "inventory", 16 * MIB):
            return None
    except InputError:
        return None
    with contextlib.suppress(InputError):
        data = load_document(path, "inventory")
        if isinstance(data, dict):
            return "yaml" if all(isinstance(group, dict | None) for group in data.values()) else None
    return "ini" if extension in ("", ".ini") else None


def _folders_of_importing_playbooks(loader: Any) -> list[str]:
    """The folder of each playbook of the user's that leads, through imports, to one of ours."""
    folders: list[str] = []
    for playbook in context.CLIARGS.get("args") or ():
        if os.path.isfile(playbook):
            folders += _folders_on_the_way(os.path.abspath(playbook), loader, ())
    return [folder for folder in dict.fromkeys(folders) if folder != _OUR_PLAYBOOKS]


def _folders_on_the_way(playbook: str, loader: Any, importers: tuple[str, ...]) -> list[str]:
    folder, folders = os.path.dirname(playbook), []
    for imported in _imports_of(playbook, loader):
        path = os.path.normpath(os.path.join(folder, imported))
        if os.path.isfile(path) and os.path.realpath(os.path.dirname(path)) != _OUR_PLAYBOOKS:
            further = [] if path in importers else _folders_on_the_way(path, loader, (*importers, playbook))
            folders += [os.path.realpath(folder), *further] if further else []
        else:
            # It is a collection's playbook, or a template that may name one.
            folders.append(os.path.realpath(folder))
    return folders


def _imports_of(playbook: str, loader: Any) -> Iterator[str]:
    plays = loader.load_from_file(playbook)
    for play in plays if isinstance(plays, list) else ():
        for keyword in _IMPORTS:
            if isinstance(play, Mapping) and keyword in play:
                yield str(play[keyword])
