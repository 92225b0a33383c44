"""The schema's verdict on a whole object."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..._model.data import Json, dict_at, text_at
from . import releases
from .defaults import with_defaults, without
from .definition import Definition, Version
from .drafts import Placeholder
from .losses import losses
from .names import metadata_violations
from .paths import Path, within
from .payloads import judge_payloads
from .problems import DROPS, Code, Problem, Unchecked, Verdict
from .pruning import unknown_keys
from .releases import Release
from .validation import Validator

# What lies below one of these needs no report of its own, unless it makes the server refuse the object.
_COVERING = {*DROPS, Code.CLIENT_REJECTED, Code.WRONG_TYPE}
# A partial object is compared with another or merged into it, and then its status and its nulls have a meaning.
_ONLY_WHEN_WHOLE = {Code.STATUS_ONLY, Code.IGNORED, Code.NULL_DROPPED}
_SCCS = "securitycontextconstraints.security.openshift.io"


def judge_object(obj: Json, crd: Definition, version: Version, release: Release, partial: bool = False) -> Verdict:
    """Each field that would be dropped or refused, once and at its highest path."""
    lost = []
    for problem in losses(obj, crd, version, release):
        is_templated = any(isinstance(step, Placeholder) for step in problem.path)
        if not is_templated and not (partial and problem.code in _ONLY_WHEN_WHOLE):
            lost.append(problem)
    # The storage version's pruning comes after validation, and all the rest before it.
    gone = {problem.path for problem in lost if problem.code in DROPS and not problem.in_storage}
    kept = without(obj, gone)
    if not partial:
        kept = with_defaults(_named(kept), version.schema, release >= releases.DROPS_NULLS)
        if version.has_status:
            kept.pop("status", None)
    remarks = list(Validator(release, partial).remarks(kept, version.schema))
    refused = [_allow_for_admission(remark, crd) for remark in remarks if isinstance(remark, Problem)]
    refused += metadata_violations(obj, crd, partial)
    unchecked = [remark for remark in remarks if isinstance(remark, Unchecked)]

    payloads, looked_at = judge_payloads(kept, crd.names)
    unchecked += payloads.unchecked + _preserved(kept, crd, version, looked_at)
    return Verdict(_once_each(refused, lost, payloads.problems), unchecked)


def _allow_for_admission(problem: Problem, crd: Definition) -> Problem:
    """OpenShift passes an SCC through its Go type before it validates, which gives each top-level field a value."""
    if crd.names.crd == _SCCS and problem.code is Code.REQUIRED and len(problem.path) == 1:
        return Problem(Code.IGNORED, problem.path, "is required by the CRD, but OpenShift fills it in")
    return problem


def _named(obj: Json) -> Any:
    """A server makes a name from `generateName` before it validates."""
    prefix = text_at(obj, "metadata", "generateName")
    if not prefix or text_at(obj, "metadata", "name"):
        return obj
    name = prefix if isinstance(prefix, Placeholder) else f"{prefix[:58]}xxxxx"
    return {**obj, "metadata": {**dict_at(obj, "metadata"), "name": name}}


def _once_each(refused: list[Problem], lost: list[Problem], in_payloads: list[Problem]) -> list[Problem]:
    found: dict[Path, Problem] = {}
    for problem in refused:
        first = found.setdefault(problem.path, problem)
        if first.code is problem.code is Code.INVALID and problem.predicate not in first.predicate:
            also = problem.predicate.removeprefix("The object ")
            found[problem.path] = replace(first, predicate=f"{first.predicate}, and {also}")
    covering = {problem.path for problem in (*refused, *lost) if problem.code in _COVERING}
    guesses = [problem for problem in lost if problem.code is Code.SUSPECT]
    certain = [problem for problem in lost if problem.code is not Code.SUSPECT]
    for problem in (*certain, *in_payloads, *guesses):
        if not within(problem.path[:-1], covering):
            found.setdefault(problem.path, problem)
    return list(found.values())


def _preserved(kept: Json, crd: Definition, version: Version, looked_at: set[Path]) -> list[Unchecked]:
    """The subtrees that the server stores without a schema, such as a Machine's providerSpec."""
    subtrees: dict[Path, None] = {}
    for key in unknown_keys(kept, version.schema, crd.prunes):
        if not key.dropped and not within(key.path, looked_at):
            # Beside declared keys, only the undeclared one is unchecked.
            subtrees[key.path if key.siblings else _outside_arrays(key.path[:-1])] = None
    return [Unchecked(path, "The schema does not describe it, so the server stores it unchecked.") for path in subtrees]


def _outside_arrays(path: Path) -> Path:
    while path and isinstance(path[-1], int):
        path = path[:-1]
    return path
