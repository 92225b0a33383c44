"""What an API server silently takes out of an object, and what old clients refuse to send."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .paths import Path
from .schema import Schema


@dataclass(frozen=True, slots=True)
class Unknown:
    """A key that the schema does not describe."""

    path: Path
    siblings: tuple[str, ...]
    """The keys that are declared beside it."""
    dropped: bool


def unknown_keys(
    value: Any, schema: Schema | None, prunes: bool, path: Path = (), preserving: bool = False
) -> Iterator[Unknown]:
    """Each highest key that the schema does not describe, and whether the server drops it.

    Preserve-unknown covers a node's own keys and carries through arrays, but pruning resumes inside every key that
    is described. `additionalProperties: true` keeps a key, but describes nothing in it, so its own keys are dropped.
    Metadata is pruned even where nothing else is.
    """
    preserving = preserving or (schema is not None and schema.preserves)
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from unknown_keys(item, schema and schema.items, prunes, (*path, index), preserving)
    elif isinstance(value, dict):
        schema = schema or Schema()
        dropped = schema.is_metadata or (prunes and not preserving)
        for key, item in value.items():
            if key in schema.properties or schema.additional is not None:
                yield from unknown_keys(item, schema.child(key), prunes, (*path, key))
            else:
                yield Unknown((*path, key), tuple(schema.properties), dropped)


def dropped_nulls(value: Any, schema: Schema | None, path: Path = ()) -> Iterator[Path]:
    """Each null that is not nullable: a key is removed or defaulted, and an array's item only defaulted."""
    if schema is None:
        return
    if value is None:
        if not schema.nullable and (schema.has_default or isinstance(path[-1], str)):
            yield path
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from dropped_nulls(item, schema.items, (*path, index))
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from dropped_nulls(item, schema.child(key), (*path, key))


def refused_by_clients(value: Any, schema: Schema | None, path: Path = ()) -> Iterator[Unknown]:
    """Each key outside a published schema. Clients take any object that lists properties as closed."""
    if schema is None or schema.nullable or schema.preserves or not (schema.types or schema.is_resource):
        return
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from refused_by_clients(item, schema.items, (*path, index))
    elif isinstance(value, dict):
        for key, item in value.items():
            if schema.properties and key not in schema.properties and item is not None:
                yield Unknown((*path, key), tuple(schema.properties), dropped=False)
            else:
                yield from refused_by_clients(item, schema.child(key), (*path, key))
