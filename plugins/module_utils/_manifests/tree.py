"""Parsed data that remembers its lines, and is built within limits and without recursion."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from .._checks.crd_fields.paths import Path, show

MAX_DEPTH = 200
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
MAX_EXPANSION = 500_000
"""How many values a file's aliases may add to it."""
CHARACTERS_PER_VALUE = 64

MERGE = object()
"""YAML's `<<` key."""
_NO_KEY = object()


class ParseError(Exception):
    """The text is a predicate, to follow a file's name. It never quotes a value."""

    def __init__(self, line: int, predicate: str) -> None:
        super().__init__(predicate)
        self.line = line


class Mapping(dict[str, Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str | int, int] = {}


class Sequence(list[Any]):
    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str | int, int] = {}


class Doubtful(str):
    """An unquoted y or n, which is text to Ansible and a boolean to oc."""

    __slots__ = ()


def line_of(data: Any, path: Path) -> int | None:
    """The line of a field or, when it is absent, of its nearest parent."""
    line: int | None = getattr(data, "line", None)
    for step in path:
        if step not in getattr(data, "lines", ()):
            break
        line, data = data.lines[step], data[step]
    return line


@dataclass(slots=True)
class _Node:
    value: Any
    size: int = 1
    height: int = 0
    anchor: str | None = None
    key: Any = _NO_KEY
    key_line: int = 0
    merged: tuple[Mapping, ...] = ()


class Builder:
    """Turns a parser's events into one document. An alias shares its anchor's value, but counts at its full size."""

    def __init__(self, allow_duplicates: bool, expansion: int = 0) -> None:
        self.document: Any = None
        self.line = 0
        self.expansion = expansion
        self._allow_duplicates = allow_duplicates
        self._open: list[_Node] = []
        self._anchors: dict[str, _Node] = {}

    def open(self, container: Mapping | Sequence, anchor: str | None = None) -> None:
        self._check_depth(1, container.line)
        self._open.append(_Node(container, height=1, anchor=anchor))

    def close(self) -> None:
        node = self._open.pop()
        for source in node.merged:
            for key in source:
                if key not in node.value:
                    node.value[key], node.value.lines[key] = source[key], source.lines[key]
        self._add(node, node.value.line, node.anchor)

    def scalar(self, value: Any, line: int, anchor: str | None = None) -> None:
        size = 1 + len(value) // CHARACTERS_PER_VALUE if isinstance(value, str) else 1
        self._add(_Node(value, size), line, anchor)

    def alias(self, anchor: str, line: int) -> None:
        node = self._anchors.get(anchor)
        if node is None:
            raise ParseError(
                line, "has an alias to an anchor that is undefined or holds it; quote text that starts with *"
            )
        self.expansion += node.size
        if self.expansion > MAX_EXPANSION:
            raise ParseError(line, f"has aliases that expand to more than the limit of {MAX_EXPANSION:,} values")
        self._check_depth(node.height, line)
        self._add(node, line, None)

    def _check_depth(self, height: int, line: int) -> None:
        if len(self._open) + height > MAX_DEPTH:
            raise ParseError(line, TOO_DEEP)

    def _add(self, node: _Node, line: int, anchor: str | None) -> None:
        if anchor:
            self._anchors[anchor] = node
        value = "<<" if node.value is MERGE else node.value
        if not self._open:
            self.document, self.line = value, line
            return
        parent = self._open[-1]
        parent.size += node.size
        parent.height = max(parent.height, node.height + 1)
        if isinstance(parent.value, Sequence):
            parent.value.lines[len(parent.value)] = line
            parent.value.append(value)
        elif parent.key is _NO_KEY:
            parent.key, parent.key_line = _key(node.value, line), line
        else:
            self._set(parent, value)
            parent.key = _NO_KEY

    def _set(self, parent: _Node, value: Any) -> None:
        mapping, key, line = parent.value, parent.key, parent.key_line
        if key is MERGE:
            sources = value if isinstance(value, list) else [value]
            if not all(isinstance(source, Mapping) for source in sources):
                raise ParseError(line, "has a << key whose value is not a mapping")
            parent.merged += tuple(sources)
        elif key in mapping and not self._allow_duplicates:
            raise ParseError(line, f"has the duplicate key {show((key,))}, first given at line {mapping.lines[key]}")
        else:
            mapping[key], mapping.lines[key] = value, line


def _key(value: Any, line: int) -> Any:
    if value is None or isinstance(value, dict | list):
        raise ParseError(line, "has a key that is null, a list or a mapping")
    return value if value is MERGE or isinstance(value, str) else json.dumps(value)
