"""The documents in a YAML or JSON text. One that is broken does not hide those after it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from .json_text import parse_json
from .scalars import resolve
from .tree import TOO_DEEP, Builder, Mapping, ParseError, Sequence

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)

# Files that were joined with cat keep a byte-order mark in front of each part.
_STRAY_MARK = re.compile("^\ufeff", re.MULTILINE)
_DOCUMENT_START = re.compile(r"^(?:%(?:YAML|TAG) .*\n)*---(?=\s|\Z)", re.MULTILINE)
_JSON_START = re.compile(r"(?:---)?\s*(?=[{\[])")
_TEMPLATE_LINE = re.compile(r"[ \t]*(?:\{%|\{\{|\{#)")
_STANDARD_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = ("!", *(_STANDARD_TAG + name for name in ("str", "binary", "timestamp")))
_TAGS = (*_TEXT_TAGS, *(_STANDARD_TAG + name for name in ("int", "float", "bool", "null", "map", "seq", "merge")))
_TEMPLATE = "holds an unrendered template; render it first, for example with the template lookup"
_TAB = "it is indented with a tab"
# What editors and web pages leave in a file, and the parser reports in other words or a line later.
_LOOKALIKES = (
    (re.compile(r" *\t"), _TAB),
    (re.compile(r"[ -]*(?:[\w./-]+:)?[\u00a0\u2000-\u200b\u202f\u3000]"), "it has a no-break or other special space"),
    (re.compile("```"), "it has a Markdown code fence"),
    (re.compile(r"\s*/[/*]"), "it has a // or /* comment"),
)


def parse_documents(text: str, allow_duplicates: bool = False) -> Iterator[tuple[int, Any]]:
    """Each document that is not empty, or a ParseError in its place, with the line at which its text starts."""
    expansion = 0
    for line, part in _parts(_STRAY_MARK.sub("", text)):
        start = _JSON_START.match(part)
        values = start and parse_json(part[start.end() :], line + start[0].count("\n"), allow_duplicates)
        if values is None:
            builder = Builder(allow_duplicates, expansion)
            try:
                values = [_parse_yaml(part, line, builder)]
                line, expansion = builder.line, builder.expansion
            except ParseError as error:
                values = [_blame_template(error, part, line)]
        yield from ((getattr(value, "line", line), value) for value in values if value is not None)


def _parts(text: str) -> Iterator[tuple[int, str]]:
    starts = [0, *(match.start() for match in _DOCUMENT_START.finditer(text))]
    line = 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield line, text[start:end]
        line += text.count("\n", start, end)


def _parse_yaml(text: str, first_line: int, builder: Builder) -> Any:
    try:
        for event in yaml.parse(text, Loader=_Loader):
            _feed(builder, event, first_line + (event.start_mark.line if event.start_mark else 0))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, first_line) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.count("\n", 0, max(text.find(chr(error.character)), 0))
        raise ParseError(line, "has a control character, which YAML does not allow") from None
    except UnicodeError:
        raise ParseError(first_line, "has text that is not valid Unicode") from None
    return builder.document


def _feed(builder: Builder, event: Any, line: int) -> None:
    tag = getattr(event, "tag", None)
    if tag and tag not in _TAGS:
        raise ParseError(
            line, "has a tag such as !vault, which oc cannot read; decrypt it, or quote text that starts with !"
        )
    if isinstance(event, yaml.ScalarEvent):
        is_text = tag in _TEXT_TAGS or (event.style and not tag)
        builder.scalar(event.value if is_text else resolve(event.value, line), line, event.anchor)
    elif isinstance(event, yaml.MappingStartEvent):
        builder.open(Mapping(line), event.anchor)
    elif isinstance(event, yaml.SequenceStartEvent):
        builder.open(Sequence(line), event.anchor)
    elif isinstance(event, yaml.CollectionEndEvent):
        builder.close()
    elif isinstance(event, yaml.AliasEvent):
        builder.alias(str(event.anchor), line)


def _syntax_error(error: yaml.MarkedYAMLError, text: str, first_line: int) -> ParseError:
    # An open quote or a missing colon is noticed only further on, so there the line where it began is the one to show.
    began = error.context_mark if (error.context or "").startswith("while scanning a ") else None
    mark = began or error.problem_mark
    lines = text.rstrip("\n").split("\n")
    index = min(mark.line if mark else 0, len(lines) - 1)
    if "nesting depth" in str(
        error.problem
    ):  # Newer versions of libyaml look far ahead, and have a limit of their own.
        return ParseError(first_line + index, TOO_DEEP)
    for number in range(index, max(index - 3, -1), -1):
        for pattern, cause in _LOOKALIKES:
            if pattern.match(lines[number]) and not (cause is _TAB and _JSON_START.match(text)):
                return ParseError(first_line + number, f"is not valid YAML or JSON ({cause})")
    # The C parser's words are fixed. Those of the Python parser quote the file.
    words = "" if _Loader is yaml.SafeLoader else f" ({error.problem})"
    return ParseError(first_line + index, f"is not valid YAML or JSON{words}")


def _blame_template(error: ParseError, text: str, first_line: int) -> ParseError:
    """A template breaks YAML on its own line or, as a statement, on the next few."""
    lines = text.split("\n")
    index = error.line - first_line
    if not str(error).startswith(("is not valid", "has a key that")):
        return error
    for number in range(min(index, len(lines) - 1), max(index - 3, -1), -1):
        if _TEMPLATE_LINE.match(lines[number]) or (number == index and "{{" in lines[number]):
            return ParseError(first_line + number, _TEMPLATE)
    return error
