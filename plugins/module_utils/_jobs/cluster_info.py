"""cluster_info: which cluster this is and, on request, which of its operators are degraded."""

from __future__ import annotations

from .._engine.health import HEALTH_READS, read_health
from .._model.data import Json
from .._sources.connect import connect
from .._sources.live import LiveSource
from ._job import Job, Task
from ._results import cluster_result, failed_reading, failure


def _run(task: Task) -> Json:
    with connect(task.params, task.warnings.append) as client:
        source = LiveSource(client, task.params["cluster_id"])
        source.start(HEALTH_READS if task.params["health"] else ())
        identity = source.identity
        findings, own = identity.problems, {}
        if task.params["health"]:
            health = read_health(source)
            findings, own = [*findings, *health.problems], {"degraded": health.degraded}
        return {**cluster_result(identity, findings), **own, **failure(failed_reading(client, identity, findings))}


JOB = Job(_run, {"health": {"type": "bool", "default": False}})
