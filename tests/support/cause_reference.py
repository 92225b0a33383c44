"""python -m support.cause_reference writes the manual's list of causes and milestones from the catalogue."""

from ansible_collections.fleetward.openshift.plugins.plugin_utils._journal.phases import phase_at
from ansible_collections.fleetward.openshift.plugins.plugin_utils._journal.rules import Kind, Rules
from support.ansible import ROOT

PAGE = ROOT / "docs/reference/install-causes.md"
HINT = "Run: PYTHONPATH=.collections:tests .venv/bin/python -m support.cause_reference"
OPENING = """# Install causes and milestones

This page is generated from the rules in `plugins/plugin_utils/_journal/built_in/`. [Installs](../installs.md) explains
how to read a diagnosis.

## Causes

A cause with a lower rank is nearer the root, and comes first. Several rules can lead to one cause, each with its own
rank and summary, and the remedy that is shown fits the rule that matched.

| Ranks | `id` | What it reports |
|---|---|---|
"""
MILESTONES = """
## Milestones

No install logs them all.

| Order | Milestone | Phase | What is awaited next |
|--:|---|---|---|
"""


def page():
    rules = Rules().all
    causes = {}
    for rule in sorted((rule for rule in rules if rule.kind is Kind.CAUSE), key=lambda rule: rule.rank):
        causes.setdefault(rule.name, []).append(rule)
    text = OPENING
    for name, group in causes.items():
        ranks = " to ".join(dict.fromkeys((str(group[0].rank), str(group[-1].rank))))
        summaries = " ".join(dict.fromkeys(f"{rule.summary}." for rule in group)).replace("*", "\\*")
        text += f"| {ranks} | `{name}` | {summaries} |\n"
    text += MILESTONES
    for rule in sorted((rule for rule in rules if rule.kind is Kind.MILESTONE), key=lambda rule: rule.order):
        text += f"| {rule.order} | `{rule.name}` | {phase_at(rule.order)} | {rule.awaits} |\n"
    return text


if __name__ == "__main__":
    PAGE.write_text(page())
