"""The wording that every format shares."""

from __future__ import annotations

from collections import Counter

from ...module_utils._findings import Json, Resource
from ...module_utils._plan import Outcome
from ...module_utils._text import counted, one_line

_CHECKS = {
    "cluster": "Cluster",
    "crd_fields": "CRD fields",
    "machine_labels": "Machine labels",
    "installer_pods": "Installer pods",
    "bootstrap_journal": "Bootstrap",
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


def spaced(code: object) -> str:
    return one_line(code, 80).replace("_", " ")


def resource_name(resource: Json) -> str:
    """Empty for the cluster as a whole."""
    parts = (str(resource.get(key) or "") for key in ("kind", "namespace", "name"))
    name = str(Resource(*parts))
    return "" if name == "Cluster" else name


def version(entry: Json) -> str:
    cluster = entry["cluster"]
    kubernetes = cluster.get("kubernetes_version")
    return one_line(cluster.get("version") or (f"Kubernetes {kubernetes}" if kubernetes else ""), 40)


def outcomes(actions: list[Json]) -> str:
    counts = Counter(action["outcome"] for action in actions)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome if counts[outcome])


def change(action: Json) -> str:
    """What an action does to its object."""
    labels = action.get("labels") or {}
    parts = [f"remove {key}" if value is None else f"{key}={value}" for key, value in labels.items()]
    return ", ".join(parts) or str(action["verb"])


def summary(report: Json) -> list[str]:
    """The totals, as sentences."""
    totals = report["totals"]
    statuses = ", ".join(f"{totals[status]} {words}" for status, words in STATUSES.items() if totals[status])
    sentences = [f"{counted(totals['clusters'], 'cluster')}: {statuses or 'nothing to report'}."]
    if changes := ", ".join(f"{count} {outcome}" for outcome, count in totals["outcomes"].items() if count):
        sentences.append(f"Changes: {changes}.")
    if comparison := report.get("comparison"):
        unchecked = f", {comparison['unchecked']} not checked again" if comparison["unchecked"] else ""
        sentences.append(
            f"Since {comparison['previous_generated_at']}: "
            f"{comparison['new']} new, {comparison['resolved']} resolved{unchecked}."
        )
    return sentences
