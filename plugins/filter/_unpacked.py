"""Makes `fleetward_checks_result` from the form in which the playbooks keep a cluster's result."""

from __future__ import annotations

DOCUMENTATION = """
name: _unpacked
short_description: A cluster's result as check_info gives it (private)
description:
  - Private to this collection's playbooks. It may change in any release.
author: The Fleetward maintainers
options:
  _input:
    description: The result as a playbook has registered it.
    type: dict
    required: true
"""

from collections.abc import Callable

from ..module_utils._model.data import Json
from ..plugin_utils._results.packing import unpacked


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Json]]:
        return {"_unpacked": unpacked}
