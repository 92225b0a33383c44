"""cluster_info: which cluster this is and, on request, which of its operators are degraded."""

from __future__ import annotations

from .._engine.health import HEALTH_READS, read_health
from .._model.data import Json
from ._job import Job, Task
from ._reading import open_reading
from ._results import cluster_result, failure


def _run(task: Task) -> Json:
    with open_reading(task) as reading:
        reading.source.start(HEALTH_READS if task.params["health"] else ())
        findings, own = [*reading.identity.problems, *reading.notes], {}
        if task.params["health"]:
            health = read_health(reading.source)
            findings, own = [*findings, *health.problems], {"degraded": health.degraded}
        return {**cluster_result(reading.identity, findings), **own, **failure(reading.failure(findings))}


JOB = Job(_run, {"health": {"type": "bool", "default": False}})
