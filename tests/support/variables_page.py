"""Writes docs/reference/variables.md from the table of variables: python -m support.variables_page"""

import json
import re

from ansible_collections.fleetward.openshift.plugins.plugin_utils._config.table import SECTIONS, Scope, role_variables
from support.ansible import ROOT

PAGE = ROOT / "docs/reference/variables.md"

INTRODUCTION = """\
# Variables

<!-- Made from plugins/plugin_utils/_config/table.py and the roles' argument specs: python -m support.variables_page -->

A variable whose scope is `cluster` may differ from host to host. One whose scope is `run` holds for the whole run, so
set it with `-e` or on the group `all`. A **guard** can hold a write back, and a run that writes is refused when a guard
is misspelt or would reach no cluster. [Remediation](../remediation.md#guards-that-might-go-unseen) has those rules.
"""


def render():
    parts = [INTRODUCTION]
    for title, variables in SECTIONS.items():
        parts.append(_section(title, variables))
    for role, variables in role_variables().items():
        if variables:
            parts.append(_section(f"The role `{role}`", variables))
    return "\n".join(parts)


def _section(title, variables):
    if all(variable.scope is Scope.RESULT for variable in variables):
        rows = ["| Variable | Meaning |", "|---|---|"]
        rows += [f"| `{variable.name}` | {variable.meaning} |" for variable in variables]
    else:
        rows = ["| Variable | Default | Scope | Meaning |", "|---|---|---|---|"]
        for variable in variables:
            scope = f"{variable.scope}, guard" if variable.is_guard else variable.scope
            rows.append(f"| `{variable.name}` | {_shown(variable.default)} | {scope} | {_plain(variable.meaning)} |")
    return f"## {title}\n\n" + "\n".join(rows) + "\n"


def _shown(default):
    if default is None:
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"


def _plain(meaning):
    """Ansible's documentation markup as Markdown."""
    return re.sub(r"\b[CVOME]\(([^)]*)\)", r"`\1`", " ".join(meaning.split())).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(render())
