"""The wording that every format shares."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping

from ...module_utils._checks.catalogue import BUILT_IN
from ...module_utils._model.change import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Resource
from ...module_utils._model.merge_patch import leaves
from ...module_utils._text.display import counted, one_line
from .document import moment

_CHECKS = {
    "cluster": "Cluster",
    "bootstrap_journal": "Bootstrap",
    "undo": "Undo",
    **{check.id: check.title for check in BUILT_IN.values()},
}
_RUNS = {
    "audit": "Fleet audit",
    "remediate": "Fleet remediation",
    "undo": "Undo of a remediation",
    "watch_bootstrap": "Bootstrap watch",
    "diagnose_bootstrap": "Bootstrap diagnosis",
}
STATUSES = {"clean": "clean", "findings": "with findings", "incomplete": "incomplete", "not_run": "not run"}


def title(report: Json) -> str:
    return _RUNS.get(report["run"], one_line(report["run"], 80)) + (" (check mode)" if report["check_mode"] else "")


def check_title(check: str) -> str:
    return _CHECKS.get(check) or one_line(check, 80)


def check_titles(checks: list[str]) -> list[str]:
    return [check_title(check) for check in checks]


def when(text: object) -> str:
    time = moment(text)
    return time.strftime("%Y-%m-%d %H:%M UTC") if time else one_line(text, 40)


def spaced(code: object) -> str:
    return one_line(code, 80).replace("_", " ")


def resource_name(resource: Json) -> str:
    """Empty for the cluster as a whole."""
    name = str(Resource(resource["kind"], resource.get("namespace"), resource.get("name")))
    return "" if name == "Cluster" else name


def version(entry: Json) -> str:
    cluster = entry["cluster"]
    kubernetes = cluster.get("kubernetes_version")
    return one_line(cluster.get("version") or (f"Kubernetes {kubernetes}" if kubernetes else ""), 40)


def outcomes(actions: list[Json]) -> str:
    return tally(Counter(action["outcome"] for action in actions))


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])


def severities(counts: Mapping[str, int]) -> str:
    nouns = {"unknown": "unknown", "error": "error", "warning": "warning", "info": "note"}
    return ", ".join(counted(counts[severity], noun) for severity, noun in nouns.items() if counts[severity])


def change(action: Json) -> str:
    """What an action does to its object."""
    values = dict(action.get("labels") or {})
    if isinstance(action.get("patch"), dict):
        for path, value in leaves(action["patch"]):
            values[".".join(path)] = None if value is None else json.dumps(value)
    parts = [f"remove {key}" if value is None else f"{key}={value}" for key, value in values.items()]
    return ", ".join(parts) or str(action["verb"])


def summary(report: Json) -> list[str]:
    """The totals, as sentences."""
    totals = report["totals"]
    statuses = ", ".join(f"{totals[status]} {words}" for status, words in STATUSES.items() if totals[status])
    sentences = [f"{counted(totals['clusters'], 'cluster')}: {statuses or 'nothing to report'}."]
    if coverage := checks_run(report):
        sentences.append(coverage)
    if changes := tally(totals["outcomes"]):
        sentences.append(f"Changes: {changes}.")
    if comparison := report.get("comparison"):
        sentences.append(f"Since {when(comparison['previous_generated_at'])}: {differences(comparison)}.")
    return sentences


def checks_run(report: Json) -> str:
    """How many of the available checks ran. It is empty for a run that has no checks, such as an undo."""
    entries = [entry for entry in report["clusters"].values() if isinstance(entry.get("available"), int)]
    if not entries:
        return ""
    ran = len({check for entry in entries for check in entry["checks"]})
    return f"{ran} of {max(ran, *(entry['available'] for entry in entries))} available checks ran."


def differences(comparison: Json) -> str:
    parts = [f"{comparison['new']} new", f"{comparison['resolved']} resolved"]
    parts += [f"{comparison['unchecked']} not checked again"] if comparison["unchecked"] else []
    parts += [f"{counted(len(comparison['absent']), 'cluster')} absent"] if comparison["absent"] else []
    return ", ".join(parts)


def described(finding: Json) -> str:
    """The message, led by its object unless it already names it."""
    name = finding["resource"].get("name")
    subject = resource_name(finding["resource"]) if name and str(name) not in finding["message"] else ""
    return f"{subject}: {finding['message']}" if subject else str(finding["message"])
