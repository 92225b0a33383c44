"""Turns an inventory host's variables into connection options, for the roles."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils._cluster.target import TARGET_OPTIONS
from ..module_utils._findings import Json

DOCUMENTATION = """
name: _target
short_description: Connection options from an inventory host's variables (private)
description:
  - Private to this collection's roles. It may change in any release.
author: The Fleetward maintainers
options:
  _input:
    description: The value of C(fleetward_connection).
    type: dict
    required: true
"""


def _target(connection: object, **variables: Any) -> Json:
    if not isinstance(connection, Mapping):
        raise AnsibleFilterError("fleetward_connection must be a dict of connection options.")
    options = {name: value for name, value in connection.items() if value is not None}
    options.update({name: value for name, value in variables.items() if value is not None})
    # The modules refuse an empty target, so a host that names no cluster never reaches the default one.
    return options if any(name in options for name in TARGET_OPTIONS) else {**options, "kubeconfig": ""}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Json]]:
        return {"_target": _target}
