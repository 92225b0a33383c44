"""The hosts that the kubeconfig inventory would give, for a playbook that is run with no inventory."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from ansible.errors import AnsibleLookupError
from ansible.plugins.lookup import LookupBase

from ..module_utils._errors import InputError
from ..module_utils._model.data import Json
from ..plugin_utils._inventory.clusters import Cluster, clusters
from ..plugin_utils._inventory.names import names
from ..plugin_utils._inventory.search import find, given_paths
from ..plugin_utils._plain import plain
from ..plugin_utils._results.hosts import raw_variables

DOCUMENTATION = """
name: _kubeconfigs
short_description: The name and variables of each cluster in kubeconfig files (private)
description:
  - Private to this collection's playbooks. It may change in any release.
author: The Fleetward maintainers
options:
  _terms:
    description: The value of C(fleetward_kubeconfigs).
    required: true
"""


class LookupModule(LookupBase):
    def run(self, terms: list[Any], variables: Json | None = None, **options: Any) -> list[Json]:
        try:
            paths = given_paths(plain(terms), "fleetward_kubeconfigs")
            found = clusters(source for path in paths for source in find(path, os.getcwd()))
        except InputError as error:
            raise AnsibleLookupError(str(error)) from None
        hosts = names(found, taken=partial(_is_taken, variables or {}))
        return [{"name": name, **cluster.variables} for name, cluster in hosts.items()]


def _is_taken(variables: Json, name: str, cluster: Cluster) -> bool:
    """A host that the inventory already has keeps its own cluster."""
    existing = raw_variables(variables, name)
    return isinstance(existing, Mapping) and any(
        plain(existing.get(key)) != cluster.variables[key] for key in ("fleetward_kubeconfig", "fleetward_context")
    )
