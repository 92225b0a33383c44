"""JSON with line numbers. YAML parsers refuse some of it, such as surrogate pairs and values that follow each other."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from .tree import Builder, Mapping, ParseError, Sequence

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s,:\[\]{}"]+')
_SPACE = re.compile(r"\s*")


def parse_json(text: str, first_line: int, allow_duplicates: bool) -> list[Any] | None:
    """Each value in `text`, or a ParseError in its place. None when the text is not JSON."""
    try:
        spans = list(_spans(text))
    except RecursionError:
        spans = [(0, len(text))]  # The builder stops at the limit, and knows the line.
    except ValueError:
        return None
    documents: list[Any] = []
    line, previous = first_line, 0
    for start, end in spans:
        line, previous = line + text.count("\n", previous, start), start
        try:
            documents.append(_build(text[start:end], line, Builder(allow_duplicates)))
        except ParseError as error:
            documents.append(error)
    return documents


def _spans(text: str) -> Iterator[tuple[int, int]]:
    decoder = json.JSONDecoder()
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        end = decoder.raw_decode(text, space.end())[1]
        yield space.end(), end


def _build(text: str, line: int, builder: Builder) -> Any:
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in "{[":
            builder.open(Mapping(line) if token == "{" else Sequence(line))
        elif token in "}]":
            builder.close()
        else:
            value = json.loads(token)
            if isinstance(value, float) and not math.isfinite(value):
                raise ParseError(line, "has a number that JSON cannot hold")
            builder.scalar(value, line)
    return builder.document
