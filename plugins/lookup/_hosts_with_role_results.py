"""The hosts on which a role that runs checks has left its result."""

from __future__ import annotations

DOCUMENTATION = """
name: _hosts_with_role_results
short_description: The hosts of the play that have a registered result of a role that runs checks (private)
description:
  - Private to this collection's playbooks. It may change in any release.
author: The Fleetward maintainers
"""

from collections.abc import Mapping

from ansible.plugins.lookup import LookupBase

from ..module_utils._checks.catalogue import CHECKS_WITH_A_ROLE
from ..module_utils._model.data import Json
from ..plugin_utils._results.hosts import has_checks_result, raw_variables


class LookupModule(LookupBase):
    def run(self, terms: list[object], variables: Json, **kwargs: object) -> list[Json]:
        hosts = []
        for host in variables["ansible_play_hosts_all"]:
            own = raw_variables(variables, host)
            has_result_of_one = any(isinstance(own.get(f"{check.id}_result"), Mapping) for check in CHECKS_WITH_A_ROLE)
            if has_result_of_one or has_checks_result(own):
                hosts.append({"host": str(host), "has_checks_result": has_checks_result(own)})
        return hosts
