"""The reference page of the built-in checks."""

import json

from ansible_collections.fleetward.openshift.plugins.module_utils._checks import catalogue
from ansible_collections.fleetward.openshift.plugins.module_utils._model.operations import Edit

from .rbac import default_reads

INTRODUCTION = """# Built-in checks

`make generated` writes this page from the catalogue. [Checks](../checks.md) says how to choose and configure them, and
lists the findings that any check can give when it cannot read something.
"""


def _table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return ["| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines]


def _overview():
    rows = []
    for check in catalogue.BUILT_IN.values():
        sets = ", ".join(f"`{name}`" for name in check.sets) or "none"
        default = "yes" if check.id in catalogue.DEFAULT_CHECKS else ""
        rows.append([f"[`{check.id}`](#{check.id})", sets, default, check.fix.summary if check.fix else ""])
    return _table(["Check", "Set", "Runs by default", "Fix"], rows)


def _section(check):
    kinds = dict.fromkeys(read.api.kind for read in (*default_reads(check), *check.may_read))
    lines = ["", f"## {check.id}", "", f"**{check.title}.** {check.summary}", "", f"It reads {', '.join(kinds)}."]
    if check.fix:
        undo = "can" if issubclass(check.fix.operation, Edit) else "cannot"
        lines += ["", f"**Fix:** {check.fix.summary} It {undo} be undone."]
    if check.codes:
        lines += ["", *_table(["Code", "Meaning"], [[f"`{code}`", text] for code, text in check.codes.items()])]
    options = []
    for name, rules in check.options.items():
        default = rules.get("default")
        options.append(
            [f"`{name}`", f"`{json.dumps(default)}`" if default is not None else "", rules.get("description", "")]
        )
    return [*lines, "", *_table(["Option", "Default", "Meaning"], options)] if options else lines


def page():
    lines = [INTRODUCTION, *_overview()]
    for check in catalogue.BUILT_IN.values():
        lines += _section(check)
    return "\n".join(lines) + "\n"
