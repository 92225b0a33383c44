"""A Template's own keys, for when no server gives its schema."""

from __future__ import annotations

from collections.abc import Iterator

from .._checks.crd_fields.payloads import unknown_in_table
from .._checks.crd_fields.problems import Code, Problem, likely_key
from .._model.data import Json
from .._model.findings import Severity

_KEYS = {
    "": "apiVersion kind metadata message objects parameters labels",
    "parameters": "name displayName description value generate from required",
}


def template_problems(template: Json) -> Iterator[Problem]:
    """oc process passes over a key that it does not know, so a misspelled `objects` makes nothing at all."""
    for path, _dotted, siblings in unknown_in_table(template, _KEYS, ()):
        predicate = "is no key of a Template, so it has no effect"
        yield Problem(Code.PRUNED, path, predicate, likely_key(path, siblings), at_most=Severity.WARNING)
    for key in ("objects", "parameters"):
        if not isinstance(template.get(key), list | None):
            yield Problem(Code.WRONG_TYPE, (key,), "must be of type array")
