"""A host for each gather, for a playbook that is run with no inventory."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.plugins.lookup import LookupBase

from ..module_utils._errors import InputError
from ..module_utils._model.data import Json
from ..plugin_utils._inventory.gathers import Gather, find_gathers, gather_names
from ..plugin_utils._inventory.search import given_paths
from ..plugin_utils._plain import plain
from ..plugin_utils._results.hosts import raw_variables

DOCUMENTATION = """
name: _gathers
short_description: The name and path of each gather in files and folders (private)
description:
  - Private to this collection's playbooks. It may change in any release.
author: The Fleetward maintainers
options:
  _terms:
    description: The value of C(fleetward_gathers).
    required: true
"""


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: Json | None = None, **options: Any) -> list[Json]:
        gathers = []
        try:
            for path in given_paths(plain(terms), "fleetward_gathers"):
                gathers += find_gathers(path, os.getcwd())
        except InputError as error:
            raise AnsibleLookupError(str(error)) from None
        hosts = gather_names(gathers, partial(_is_taken, variables or {}))
        return [{"name": name, "fleetward_gather": gather.path} for name, gather in hosts.items()]


def _is_taken(variables: Json, name: str, gather: Gather) -> bool:
    """A host that the inventory already has keeps its own cluster."""
    existing = raw_variables(variables, name)
    return isinstance(existing, Mapping) and bool(plain(existing.get("fleetward_gather")) != gather.path)
