"""The documents in a gather's YAML or JSON file, as an API server would have sent them.

The values are built straight from the YAML parser's events. That is several times as fast as PyYAML's loader, keeps
timestamps as text, enforces the limits as it goes, and never holds all items of a long List at once.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from ..._manifests.scalars import resolve
from ..._manifests.tree import MERGE, Doubtful, ParseError
from . import limits
from .contents import Unreadable

TOO_DEEP = f"is nested deeper than the limit of {limits.MAX_DEPTH} levels"

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[{\]])')
_SPACE = re.compile(r"[\s\ufeff]*")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str", "tag:yaml.org,2002:binary", "tag:yaml.org,2002:timestamp")


def parse_documents(text: str, put_away: Callable[[Any], Any] = lambda item: item) -> Iterator[Any]:
    """Each document that is not empty. What `put_away` returns takes the place of each of a document's `items`."""
    documents = _json_documents(text, put_away) if _JSON_START.match(text) else _yaml_documents(text, put_away)
    return (document for document in documents if document is not None)


def _json_documents(text: str, put_away: Callable[[Any], Any]) -> Iterator[Any]:
    """Several runs of `oc get -o json >> file` leave one document after another."""
    if sum(map(text.count, ",[{")) > limits.MAX_JSON_VALUES:
        raise Unreadable(f"has more than the limit of {limits.MAX_JSON_VALUES:,} values for JSON; save it as YAML")
    decoder = json.JSONDecoder(parse_constant=str)
    position = _after_space(text, 0)
    while position < len(text):
        try:
            document, end = decoder.raw_decode(text, position)
        except RecursionError:
            raise Unreadable(TOO_DEEP) from None
        except ValueError as error:
            line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise Unreadable(f"is not valid JSON{line}") from None
        _check_depth([document], limits.MAX_DEPTH + 1)
        if isinstance(document, dict) and isinstance(document.get("items"), list):
            document["items"] = [put_away(item) for item in document["items"]]
        yield document
        position = _after_space(text, end)


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _check_depth(document: Any, levels: int) -> None:
    level = [document]
    for _ in range(levels):
        below = []
        for value in level:
            for child in value.values() if isinstance(value, dict) else value:
                if isinstance(child, dict | list):
                    below.append(child)
        if not below:
            return
        level = below
    raise Unreadable(TOO_DEEP)


def _yaml_documents(text: str, put_away: Callable[[Any], Any]) -> Iterator[Any]:
    try:
        yield from _Builder(text, put_away).documents()
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):
            raise Unreadable(TOO_DEEP) from None
        # The library's own message quotes the line, which may hold a secret.
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise Unreadable(f"is not valid YAML{line}") from None
    except (yaml.YAMLError, ValueError):
        raise Unreadable("is not valid YAML") from None


class _Builder:
    def __init__(self, text: str, put_away: Callable[[Any], Any]) -> None:
        self._next_event: Callable[[], Any] = _Loader(text).get_event
        self._put_away = put_away
        self._anchored: dict[str, str] = {}
        self._alias_bytes = 0
        self._values = 0

    def documents(self) -> Iterator[Any]:
        while not isinstance(event := self._next_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                self._values = 0
                yield self._value(self._next_event(), depth=1)

    def _value(self, event: Any, depth: int, is_items: bool = False) -> Any:
        self._values += 1
        if self._values > limits.MAX_VALUES:
            raise Unreadable(f"has an object with more than the limit of {limits.MAX_VALUES:,} values")
        event_type = type(event)
        if event_type is yaml.ScalarEvent:
            value = _scalar(event)
        elif event_type is yaml.AliasEvent:
            return self._aliased(event.anchor, depth)
        elif depth > limits.MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        elif event_type is yaml.MappingStartEvent:
            value = self._mapping(depth)
        else:
            value = self._sequence(depth, is_items)
        if event.anchor and not is_items and depth > 1:
            self._anchored[event.anchor] = self._counted(json.dumps(value))
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        next_event = self._next_event

        while type(event := next_event()) is yaml.ScalarEvent:
            key = event.value
            if depth == 1 and key in mapping:
                raise Unreadable("repeats a key at its top level; put a line with --- between two outputs")
            value = self._value(next_event(), depth + 1, depth == 1 and key == "items")
            if key == "<<" and not event.style:
                _merge(value, mapping)
            else:
                mapping[key] = value
        if not isinstance(event, yaml.MappingEndEvent):
            raise Unreadable("has a key that is not text")
        return mapping

    def _sequence(self, depth: int, is_items: bool) -> list[Any]:
        sequence = []
        while type(event := self._next_event()) is not yaml.SequenceEndEvent:
            value = self._value(event, depth + 1)
            if is_items:
                value, self._values = self._put_away(value), 0
            sequence.append(value)
        return sequence

    def _aliased(self, anchor: str, depth: int) -> Any:
        """A copy, so that no value is shared and none can hold itself."""
        if anchor not in self._anchored:
            raise Unreadable("has a YAML alias with no finished anchor before it")
        value = json.loads(self._counted(self._anchored[anchor]))
        _check_depth([value], limits.MAX_DEPTH - depth + 2)
        return value

    def _counted(self, text: str) -> str:
        self._alias_bytes += len(text)
        if self._alias_bytes > limits.MAX_ALIAS_BYTES:
            limit = limits.size_in_words(limits.MAX_ALIAS_BYTES)
            raise Unreadable(f"has YAML aliases that expand to more than the limit of {limit}")
        return text


def _scalar(event: Any) -> Any:
    text = event.value
    if event.style or event.tag in _TEXT_TAGS:
        return text
    try:
        value = resolve(text, 0)
    except ParseError:
        return text
    return text if value is MERGE or type(value) is Doubtful else value


def _merge(merged: Any, mapping: dict[str, Any]) -> None:
    """YAML's `<<` key, which fills in what a mapping does not set itself."""
    for defaults in merged if isinstance(merged, list) else [merged]:
        if not isinstance(defaults, dict):
            raise Unreadable("merges a value that is not a map")
        for key, value in defaults.items():
            mapping.setdefault(key, value)
