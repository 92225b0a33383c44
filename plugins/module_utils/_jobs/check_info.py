"""check_info: run checks on a cluster or a gather, and change nothing."""

from __future__ import annotations

from datetime import UTC, datetime

from .._checks.readiness import readiness
from .._engine.audit import audit
from .._engine.health import HEALTH_READS, read_health
from .._engine.selection import SELECTION_OPTIONS, Selection
from .._model.data import Json
from .._sources.stored import NoCluster
from ._job import Job, Task
from ._reading import Reading, open_reading
from ._results import checks_result, cluster_result, failure


def inspect(task: Task, selection: Selection, *, health: bool = False, explain: bool = False) -> Json:
    if selection.needs_cluster or health:
        with open_reading(task) as reading:
            return _inspect(reading, selection, health, explain)
    result = _inspect(Reading(NoCluster(datetime.now(UTC))), selection, health, explain)
    # A check that works from files may say what kind of cluster they stand for.
    stand_ins = [check["details"].get("cluster") for check in result["checks"].values() if "details" in check]
    return {**result, "cluster": next(filter(None, stand_ins), result["cluster"])}


def _inspect(reading: Reading, selection: Selection, health: bool, explain: bool) -> Json:
    source = reading.source
    source.start([*selection.reads, *(HEALTH_READS if health else ())])
    found = audit(source, selection)
    result = cluster_result(reading.identity, [*found.findings, *reading.notes], found.changes)
    result.update(checks_result(selection, found, explain=explain))
    if selection.target_version:
        result["upgrade"] = readiness(found.findings, found.results, source.identity.version, selection.target_version)
    if health:
        operators = read_health(source)
        problems = [finding.to_dict() for finding in operators.problems]
        result["health"] = {"degraded": operators.degraded, "findings": problems}
    if reading.client:
        result["traffic"] = {"requests": reading.client.traffic.requests, "bytes": reading.client.traffic.bytes}
    return {**result, **failure(found.failure or reading.failure(found.findings))}


def _run(task: Task) -> Json:
    return inspect(task, Selection.of(task.params), health=task.params["health"], explain=task.params["explain"])


JOB = Job(
    _run,
    {**SELECTION_OPTIONS, "health": {"type": "bool", "default": False}, "explain": {"type": "bool", "default": False}},
    hidden=("check_files", "check_options"),
)
