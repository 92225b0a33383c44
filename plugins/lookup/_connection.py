"""An inventory host's variables as connection options, for the roles."""

from __future__ import annotations

DOCUMENTATION = """
name: _connection
short_description: Connection options from an inventory host's variables (private)
description:
  - Private to this collection's roles and playbooks. It may change in any release.
author: The Fleetward maintainers
"""

from collections.abc import Mapping

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._api.target import TARGET_OPTIONS
from ..module_utils._model.data import Json


class LookupModule(LookupBase):
    def run(self, terms: list[object], variables: Json, **kwargs: object) -> list[Json]:
        given = {
            name: self._templar.template(variables[f"fleetward_{name}"])
            for name in ("connection", "kubeconfig", "context")
            if f"fleetward_{name}" in variables
        }
        connection = given.pop("connection", None) or {}
        if not isinstance(connection, Mapping):
            raise AnsibleError("fleetward_connection must be a dict of connection options.")
        options = {**connection, **given}
        # The modules refuse an empty target, so a null or absent one never selects the default cluster or context.
        options.update({name: "" for name in TARGET_OPTIONS if name in options and options[name] is None})
        return [options if any(name in options for name in TARGET_OPTIONS) else {**options, "kubeconfig": ""}]
