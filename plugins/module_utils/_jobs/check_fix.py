"""check_fix: run checks on a cluster, and make the changes of those that may fix."""

from __future__ import annotations

from dataclasses import replace

from .._engine.audit import audit
from .._engine.remediation import WRITER_OPTIONS, WRITER_PATHS, Fixes, Remediation
from .._engine.selection import SELECTION_OPTIONS, Selection
from .._model.data import Json
from .._sources.connect import connect
from .._sources.live import LiveSource
from ._job import Job, Task
from ._results import checks_result, failed_reading, failure, remediation_result


def fix(task: Task, selection: Selection) -> Json:
    remediation, planner = Remediation(task.params, task.check_mode), Fixes(selection)
    with connect(task.params, task.warnings.append) as client:
        source = LiveSource(client, task.params["cluster_id"])
        if remediation.backup_dir:
            source.remember(planner.reads_of_deletions)
        found = audit(source, selection)
        done = remediation.run(client, source, planner, found, selection.fixes)
        done = replace(done, changes=done.changes + remediation.approved_outside(selection.fixes, source.identity.id))
        return {
            **remediation_result(source.identity, done, diff=task.diff),
            **checks_result(selection, found),
            **failure(done.failure or failed_reading(client, source.identity, done.findings)),
        }


JOB = Job(
    lambda task: fix(task, Selection.of(task.params)),
    {**SELECTION_OPTIONS, **WRITER_OPTIONS},
    hidden=("check_files", "check_options"),
    paths=WRITER_PATHS,
)
