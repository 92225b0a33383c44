"""An object as a server validates it: without what it drops, and with the schema's defaults."""

from __future__ import annotations

from typing import Any

from .paths import Path
from .schema import Schema


def without(value: Any, dropped: set[Path], path: Path = ()) -> Any:
    """A copy that lacks the keys at these paths."""
    if isinstance(value, list):
        return [without(item, dropped, (*path, index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, item in value.items():
        if (*path, key) not in dropped:
            kept[key] = without(item, dropped, (*path, key))
    return kept


def with_defaults(value: Any, schema: Schema | None, fills_nulls: bool) -> Any:
    """A copy with a default for each absent key. With `fills_nulls`, a null that is not nullable gets one too."""
    if schema is None:
        return value
    if value is None and fills_nulls and not schema.nullable:
        value = schema.default
    if isinstance(value, list):
        return [with_defaults(item, schema.items, fills_nulls) for item in value]
    if not isinstance(value, dict):
        return value
    filled = dict(value)
    for key, child in schema.properties.items():
        if child.has_default:
            filled.setdefault(key, child.default)
    return {key: with_defaults(item, schema.child(key), fills_nulls) for key, item in filled.items()}
