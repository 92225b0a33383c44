"""The schema's verdict on a whole object."""

from __future__ import annotations

from ..._model.data import Json
from .definition import Definition, Version
from .losses import losses
from .paths import Path, within
from .problems import DROPS, Code, Problem
from .releases import Release
from .validation import metadata_violations, violations

# What lies below one of these needs no report of its own, unless it makes the server refuse the object.
_COVERING = {*DROPS, Code.CLIENT_REJECTED, Code.WRONG_TYPE}


def judge_object(obj: Json, crd: Definition, version: Version, release: Release) -> list[Problem]:
    """Each field that would be dropped or refused, once and at its highest path."""
    lost = list(losses(obj, crd, version, release))
    # The storage version's pruning comes after validation, and all the rest before it.
    gone = {problem.path for problem in lost if problem.code in DROPS and not problem.in_storage}
    refused = [*violations(obj, version.schema, gone), *metadata_violations(obj, crd.namespaced)]
    found: dict[Path, Problem] = {}
    for problem in (*refused, *lost):
        found.setdefault(problem.path, problem)
    covering = {problem.path for problem in (*refused, *lost) if problem.code in _COVERING}
    refusals = set(refused)
    return [problem for path, problem in found.items() if problem in refusals or not within(path[:-1], covering)]
