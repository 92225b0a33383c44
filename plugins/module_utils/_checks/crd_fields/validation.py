"""What makes an API server refuse an object: types, enums, required fields, bounds and names.

Patterns, formats, oneOf and its kin, and CEL rules are left to a dry run.
"""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..._model.data import Json
from ..._model.name_rules import NAMESPACE, SUBDOMAIN, is_label_key, is_label_value
from ..._text.display import one_line
from .paths import Path
from .problems import Code, Problem
from .schema import Schema

_TYPE_NAMES = (
    (bool, "boolean"),
    (int, "integer"),
    (float, "number"),
    (str, "string"),
    (list, "array"),
    (dict, "object"),
)
_LARGEST_EXACT_FLOAT = 2**53 - 1
_NUMBERS = ("integer", "number")
_LIMITS: dict[str, tuple[tuple[str, ...], Callable[[Any, Any], bool], str]] = {
    "minimum": (_NUMBERS, operator.ge, "must be at least {}"),
    "maximum": (_NUMBERS, operator.le, "must be at most {}"),
    "exclusiveMinimum": (_NUMBERS, operator.gt, "must be more than {}"),
    "exclusiveMaximum": (_NUMBERS, operator.lt, "must be less than {}"),
    "minLength": (("string",), operator.ge, "must have a length of at least {}"),
    "maxLength": (("string",), operator.le, "must have a length of at most {}"),
    "minItems": (("array",), operator.ge, "must have a length of at least {}"),
    "maxItems": (("array",), operator.le, "must have a length of at most {}"),
}


def violations(value: Any, schema: Schema | None, dropped: set[Path], path: Path = ()) -> Iterator[Problem]:
    """Why the server refuses `value`. It validates only after it has taken out the paths in `dropped`."""
    if schema is None or path in dropped:
        return
    kind = _type_of(value)
    if not _fits(kind, schema):
        yield Problem(Code.WRONG_TYPE, path, f"must be of type {' or '.join(schema.types)}, not {kind}")
        return
    if schema.enum and kind not in ("object", "array") and not _listed(value, schema.enum):
        allowed = ", ".join(json.dumps(choice) for choice in schema.enum if choice is not None)
        yield Problem(Code.NOT_IN_ENUM, path, f"must be one of {one_line(allowed)}")
    elif broken := _broken_limit(value, kind, schema):
        yield Problem(Code.INVALID, path, broken)
    if kind == "array":
        for index, item in enumerate(value):
            yield from violations(item, schema.items, dropped, (*path, index))
    elif kind == "object":
        yield from _in_object(value, schema, dropped, path)


def _in_object(value: Json, schema: Schema, dropped: set[Path], path: Path) -> Iterator[Problem]:
    for key in schema.required:
        defaulted = key in schema.properties and schema.properties[key].has_default
        if not defaulted and (key not in value or (*path, key) in dropped):
            yield Problem(Code.REQUIRED, (*path, key), "is required, but has no value")
    for key, item in value.items():
        if schema.additional is False and key not in schema.properties:
            yield Problem(Code.INVALID, (*path, key), "is refused, as the schema allows no other keys there")
        yield from violations(item, schema.child(key), dropped, (*path, key))


def _type_of(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_EXACT_FLOAT:
        return "integer"
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return "number"
    return next((name for kind, name in _TYPE_NAMES if isinstance(value, kind)), "null")


def _fits(kind: str, schema: Schema) -> bool:
    if not schema.types or kind in schema.types:
        return True
    return (kind == "null" and schema.nullable) or (kind == "integer" and "number" in schema.types)


def _listed(value: Any, choices: tuple[Any, ...]) -> bool:
    """The server never matches a null, even one that is nullable and listed."""
    return value is not None and any(
        value == choice and isinstance(value, bool) == isinstance(choice, bool) for choice in choices
    )


def _broken_limit(value: Any, kind: str, schema: Schema) -> str | None:
    for name, limit in schema.limits.items():
        kinds, holds, words = _LIMITS[name]
        if kind in kinds and not holds(value if kind in _NUMBERS else len(value), limit):
            return words.format(limit)
    return None


def metadata_violations(obj: Json, namespaced: bool) -> Iterator[Problem]:
    """What is wrong with an object's name and labels, beyond their types."""
    metadata = {} if obj.get("metadata") is None else obj["metadata"]
    if not isinstance(metadata, dict):
        return
    if metadata.get("name") in (None, "") and not metadata.get("generateName"):
        yield Problem(Code.REQUIRED, ("metadata", "name"), "is required, but has no value")
    if _breaks(SUBDOMAIN, metadata.get("name")):
        yield Problem(Code.INVALID, ("metadata", "name"), "must be at most 253 of a-z, 0-9, and inner '-' and '.'")
    if namespaced and _breaks(NAMESPACE, metadata.get("namespace")):
        yield Problem(Code.INVALID, ("metadata", "namespace"), "must be at most 63 of a-z, 0-9 and inner '-'")
    labels = metadata.get("labels")
    for key, value in labels.items() if isinstance(labels, dict) else ():
        if not is_label_key(key):
            yield Problem(Code.INVALID, ("metadata", "labels", key), "is not a valid label key")
        elif isinstance(value, str) and not is_label_value(value):
            rule = "must be at most 63 letters, digits, and inner '-', '_' and '.'"
            yield Problem(Code.INVALID, ("metadata", "labels", key), rule)


def _breaks(rule: re.Pattern[str], value: Any) -> bool:
    return isinstance(value, str) and bool(value) and not rule.fullmatch(value)
