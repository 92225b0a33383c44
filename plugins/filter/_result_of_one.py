"""Makes `<role>_result` from a cluster's result, for playbooks that were written when each check was a role."""

from __future__ import annotations

DOCUMENTATION = """
name: _result_of_one
short_description: One check's part of a cluster's result (private)
description:
  - Private to this collection's playbooks. It may change in any release.
author: The Fleetward maintainers
options:
  _input:
    description: The result as a playbook has registered it.
    type: dict
    required: true
  check:
    description: The check's id.
    type: str
    required: true
"""

from collections.abc import Callable, Mapping
from typing import Any

from ..module_utils._jobs._fronts import result_of_one
from ..module_utils._model.data import Json
from ..plugin_utils._results.packing import unpacked


def _result_of_one(registered: Mapping[str, Any], check: str) -> Json:
    result = unpacked(registered)
    if check in result.get("checks", ()):
        return {"failed": False, **result_of_one(result, check)}
    if result.get("failed") and "checks" not in result:
        return {"changed": False, "failed": True, "msg": result.get("msg")}
    return {"skipped": True}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Json]]:
        return {"_result_of_one": _result_of_one}
