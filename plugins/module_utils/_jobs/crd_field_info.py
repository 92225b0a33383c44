"""crd_field_info: the check crd_fields. Unlike the check, the module has no default field."""

from __future__ import annotations

from .._checks.crd_fields.check import CRD_FIELDS
from .._errors import InputError
from .._model.data import Json
from ._fronts import read_one
from ._job import Job, Task


def _run(task: Task) -> Json:
    if task.params["fields"] is None and task.params["manifests"] is None:
        raise InputError("There is nothing to check; give fields or manifests.")
    return read_one(task, CRD_FIELDS, {**task.params, "fields": task.params["fields"] or []})


JOB = Job(
    _run,
    {**CRD_FIELDS.options, "fields": {"type": "list", "elements": "raw"}},
    hidden=("manifests",),
    paths=CRD_FIELDS.paths,
)
