"""What makes a server refuse an object's name, namespace or labels."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..._model.data import Json, dict_at
from ..._model.name_rules import NAMESPACE, SUBDOMAIN, is_label_key, is_label_value
from .definition import Definition
from .drafts import Placeholder
from .problems import Code, Problem


def metadata_violations(obj: Json, crd: Definition, partial: bool) -> Iterator[Problem]:
    """What is wrong beyond the types. Each built-in kind has its own rule for names, which is not published."""
    metadata = {} if obj.get("metadata") is None else obj["metadata"]
    if not isinstance(metadata, dict):
        return
    if metadata.get("name") in (None, "") and not metadata.get("generateName") and not partial:
        yield Problem(Code.REQUIRED, ("metadata", "name"), "is required, but has no value")
    if not crd.built_in and _breaks(SUBDOMAIN, metadata.get("name")):
        yield Problem(Code.INVALID, ("metadata", "name"), "must be at most 253 of a-z, 0-9, and inner '-' and '.'")
    if crd.namespaced and _breaks(NAMESPACE, metadata.get("namespace")):
        yield Problem(Code.INVALID, ("metadata", "namespace"), "must be at most 63 of a-z, 0-9 and inner '-'")
    for key, value in dict_at(metadata, "labels").items():
        if _is_known_text(key) and not is_label_key(key):
            yield Problem(Code.INVALID, ("metadata", "labels", key), "is not a valid label key")
        elif _is_known_text(value) and not is_label_value(value):
            rule = "must be at most 63 letters, digits, and inner '-', '_' and '.'"
            yield Problem(Code.INVALID, ("metadata", "labels", key), rule)


def _is_known_text(value: Any) -> bool:
    return isinstance(value, str) and not isinstance(value, Placeholder)


def _breaks(rule: re.Pattern[str], value: Any) -> bool:
    return _is_known_text(value) and bool(value) and not rule.fullmatch(value)
