"""An inventory host's variables as a writing module's guards, for the roles."""

from __future__ import annotations

DOCUMENTATION = """
name: _guards
short_description: A writing module's guards from an inventory host's variables (private)
description:
  - Private to this collection's roles. It may change in any release.
author: The Fleetward maintainers
options:
  _terms:
    description: The role's name.
    type: str
    required: true
"""

import os

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._errors import InputError
from ..module_utils._model.data import Json
from ..plugin_utils._rollout.guards import Variables


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Json, **kwargs: object) -> list[Json]:
        role, given = terms[0], Variables(variables, self._templar.template)
        try:
            reports = given.first("fleetward_report_dir") or "fleetward-reports"
            backup_dir = given.first(f"{role}_backup_dir", default=os.path.join(reports, "backup"))
            # In a wave, no variable can widen the share of the plan that was counted, or move the backups.
            options = {**given.guards(role), "backup_dir": backup_dir, **given.first("__fleetward_share", default={})}
        except InputError as error:
            raise AnsibleError(str(error)) from None
        return [{name: value for name, value in options.items() if value is not None}]
