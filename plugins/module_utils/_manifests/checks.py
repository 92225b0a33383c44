"""The schema's verdict on each document of the manifests."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from .._checks.crd_fields.definition import Definition
from .._checks.crd_fields.lookup import Lookup, Wanted
from .._checks.crd_fields.losses import crd_missing, not_served, webhook_caveat
from .._checks.crd_fields.objects import judge_object
from .._checks.crd_fields.paths import Path, within
from .._checks.crd_fields.problems import CHECK, Code, Problem
from .._checks.crd_fields.releases import NEWEST, Release
from .._model.findings import Finding, Severity
from .documents import PLACEHOLDER, Document, read_documents
from .results import ManifestResult, empty, unreadable
from .sources import Source
from .tree import Doubtful

# Other tools' templates, such as Prometheus's {{ $labels.job }}, are meant to be stored.
_JINJA = re.compile(r"\{\{ *[A-Za-z_][^{}]{0,200}\}\}")


def read_manifests(sources: Iterable[Source]) -> list[ManifestResult]:
    """A result for each document, not yet judged, and for each part that cannot be read."""
    results = []
    for source in sources:
        results += [
            ManifestResult(source, entry.line(), entry) if isinstance(entry, Document) else unreadable(entry)
            for entry in read_documents(source, "manifest")
        ] or [empty(source)]
    return results


def definition_of(document: Document, lookups: Mapping[Wanted, Lookup]) -> Definition | None:
    """Unlike a field, a manifest must spell its kind exactly."""
    return next((crd for crd in lookups[document.wanted].definitions if crd.names.kind == document.kind), None)


def judge_manifest(
    manifest: ManifestResult, lookups: Mapping[Wanted, Lookup], release: Release | None
) -> ManifestResult:
    document = manifest.document
    if document is None:
        return manifest
    kind = document.wanted
    if kind.is_kubernetes or lookups[kind].built_in:
        message = f"{manifest.name} was not checked, because it is not a custom resource."
        remedy = "Check it with oc apply --dry-run=server."
        return replace(manifest, gap=Finding(CHECK, "not_checked", Severity.INFO, manifest.resource, message, remedy))
    lookup = lookups[kind]
    if lookup.problem:
        return replace(manifest, gap=lookup.problem)
    crd = definition_of(document, lookups)
    if crd is None:
        likely = lookup.definitions[0].names.kind if lookup.definitions else lookup.likely
        return replace(manifest, problems=(crd_missing(kind, likely),))
    version = crd.serving(document.version)
    if version is None:
        return replace(manifest, crd=crd.names.crd, problems=(not_served(crd, document.version),))
    problems = [
        _blame_template(document, problem) for problem in judge_object(document.data, crd, version, release or NEWEST)
    ]
    reported = {problem.path for problem in problems if problem.severity is Severity.ERROR}
    problems += [problem for problem in _doubts(document.data, ()) if not within(problem.path, reported)]
    problems.sort(key=lambda problem: document.line(problem.path) or 0)
    caveat = webhook_caveat(document.data, crd, version)
    return replace(manifest, crd=crd.names.crd, problems=tuple(problems), caveat=caveat)


def _blame_template(document: Document, problem: Problem) -> Problem:
    if problem.code not in (Code.WRONG_TYPE, Code.NOT_IN_ENUM, Code.INVALID):
        return problem
    value: Any = document.data
    for step in problem.path:
        value = value[step]
    if isinstance(value, str) and PLACEHOLDER.search(value):
        return replace(problem, predicate=f"{problem.predicate}, and looks like an unrendered template")
    return problem


def _doubts(value: Any, path: Path) -> Iterator[Problem]:
    """What the server would store, though it is probably not what the author meant."""
    if isinstance(value, Doubtful) or (path and isinstance(path[-1], Doubtful)):
        yield Problem(Code.AMBIGUOUS, path, "has an unquoted letter that Ansible reads as text and oc as a boolean")
    if isinstance(value, str) and _JINJA.fullmatch(value):
        yield Problem(Code.AMBIGUOUS, path, "looks like an unrendered template, and would be stored as it stands")
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _doubts(item, (*path, step))
