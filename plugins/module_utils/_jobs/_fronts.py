"""The modules that run one check. They take its options as their own, and return its details at the top."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._engine.remediation import WRITER_OPTIONS, WRITER_PATHS
from .._engine.selection import ChosenCheck, Selection
from .._engine.waivers import WAIVER_OPTIONS
from .._model.check import Check
from .._model.data import Json
from .._model.findings import CLUSTER
from ._job import Job, Task
from .check_fix import fix
from .check_info import inspect

_SHARED_KEYS = ("changed", "failed", "msg", "diff", "cluster", "available", "waivers")


def reading_job(check: Check) -> Job:
    return Job(lambda task: read_one(task, check, task.params), {**check.options, **WAIVER_OPTIONS}, paths=check.paths)


def writing_job(check: Check) -> Job:
    def run(task: Task) -> Json:
        return result_of_one(fix(task, _selection(check, task.params)), check.id)

    return Job(run, {**check.options, **WAIVER_OPTIONS, **WRITER_OPTIONS}, paths=(*check.paths, *WRITER_PATHS))


def read_one(task: Task, check: Check, options: Mapping[str, Any]) -> Json:
    return result_of_one(inspect(task, _selection(check, options)), check.id)


def _selection(check: Check, options: Mapping[str, Any]) -> Selection:
    own = {name: options[name] for name in check.options}
    return Selection([ChosenCheck.of(check, own, may_fix=check.fix is not None)]).waiving(options.get("waivers"))


def result_of_one(result: Mapping[str, Any], check_id: str) -> Json:
    """One check's part of a result of check_info or check_fix."""
    own = dict(result["checks"][check_id])
    details = own.pop("details", {})
    shared = {key: result[key] for key in _SHARED_KEYS if key in result}
    return {
        **shared,
        "findings": [finding for finding in result["findings"] if finding["check"] in (check_id, CLUSTER)],
        "actions": [action for action in result["actions"] if action["check"] == check_id],
        "checks": {check_id: own},
        **details,
    }
