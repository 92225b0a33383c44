"""The hosts on which a check's own role has left its result."""

from __future__ import annotations

DOCUMENTATION = """
name: _hosts_with_role_results
short_description: The hosts of the play that have a registered result of a check's own role (private)
description:
  - Private to this collection's playbooks. It may change in any release.
author: The Fleetward maintainers
"""

from collections.abc import Mapping

from ansible.plugins.lookup import LookupBase

from ..module_utils._checks.catalogue import CHECKS_WITH_A_ROLE
from ..module_utils._model.data import Json
from ..plugin_utils._results.hosts import raw_variables


class LookupModule(LookupBase):
    def run(self, terms: list[object], variables: Json, **kwargs: object) -> list[str]:
        hosts = []
        for host in variables["ansible_play_hosts_all"]:
            own = raw_variables(variables, host)
            if any(isinstance(own.get(f"{check.id}_result"), Mapping) for check in CHECKS_WITH_A_ROLE):
                hosts.append(str(host))
        return hosts
