"""check_info: run checks on a cluster, and change nothing."""

from __future__ import annotations

from datetime import UTC, datetime

from .._engine.audit import Audit, audit
from .._engine.health import HEALTH_READS, read_health
from .._engine.readiness import readiness
from .._engine.selection import SELECTION_OPTIONS, Selection
from .._model.data import Json
from .._model.source import Source
from .._sources.connect import connect
from .._sources.live import LiveSource
from .._sources.stored import NoCluster
from ._job import Job, Task
from ._results import checks_result, cluster_result, failed_reading, failure


def inspect(task: Task, selection: Selection, *, health: bool = False, explain: bool = False) -> Json:
    if not selection.needs_cluster and not health:
        result = _inspect(NoCluster(datetime.now(UTC)), selection, health, explain)[0]
        stand_ins = [check["details"].get("cluster") for check in result["checks"].values() if "details" in check]
        return {**result, "cluster": next(filter(None, stand_ins), result["cluster"])}
    with connect(task.params, task.warnings.append) as client:
        source = LiveSource(client, task.params["cluster_id"])
        result, found = _inspect(source, selection, health, explain)
        return {**failure(failed_reading(client, source.identity, found.findings)), **result}


def _inspect(source: Source, selection: Selection, health: bool, explain: bool) -> tuple[Json, Audit]:
    source.start([*selection.reads, *(HEALTH_READS if health else ())])
    found = audit(source, selection)
    result = cluster_result(source.identity, found.findings, found.changes)
    result.update(checks_result(selection, found, explain=explain))
    if selection.target_version:
        result["upgrade"] = readiness(found.findings, found.results, source.identity.version, selection.target_version)
    if health:
        operators = read_health(source)
        problems = [finding.to_dict() for finding in operators.problems]
        result["health"] = {"degraded": operators.degraded, "findings": problems}
    return {**result, **failure(found.failure)}, found


def _run(task: Task) -> Json:
    return inspect(task, Selection.of(task.params), health=task.params["health"], explain=task.params["explain"])


JOB = Job(
    _run,
    {**SELECTION_OPTIONS, "health": {"type": "bool", "default": False}, "explain": {"type": "bool", "default": False}},
    hidden=("check_files", "check_options"),
)
