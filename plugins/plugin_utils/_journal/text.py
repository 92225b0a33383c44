"""Logs saved as text: journalctl's line formats, openshift-install's log, and what pasting does to them."""

from __future__ import annotations

import codecs
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ...module_utils._text.files import MIB
from .entry import Entry, strip_escapes
from .headers import Header, Headers, seconds_of

MAX_LINE = MIB
NARROWEST_TERMINAL = 60

_MAX_HEADERS = 2048
_NO_HEADER: Header = (None, "", {})
_QUOTING = re.compile(r"^ {0,8}(?:> ?)+")
_NOT_LOG = re.compile(
    r"\s*(?:--(?: |$)|░|\?\? |```|~~~|\.\.\.$|\^C|\[?[\w.-]+@[\w.-]+[ :][^$#]{0,80}[$#](?: |$)"
    r"|[$#] (?:sudo )?journalctl|lines \d+-\d+|No journal files were|Hint: |Users in groups |Pass -q to turn off)"
)
_INSTALLER = re.compile(r'\s*(?:time="([^"]{1,40})" )?level=([a-z]+) msg=(.*)')
_CONSOLE = re.compile(r"\s*(?:DEBUG|INFO|WARNING|ERROR|FATAL) ")
_OWN_LINE = re.compile(r" {16}|Error: |panic: |[IWEF]\d{4} \d\d:")
_LOGRUS_ESCAPE = re.compile(r'\\(["\\nt])')


def tidy(text: str) -> str:
    """Undo what Windows, web pages and crashes put into a log."""
    return text.replace("\r", "\n").replace("\xa0", " ").replace("\0", "").replace("\ufeff", "")


class Lines:
    """Cuts bytes into lines. Where the bytes were split makes no difference."""

    def __init__(self) -> None:
        self.overlong = 0

    def split(self, chunks: Iterable[bytes]) -> Iterator[list[str]]:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        rest = ""
        for chunk in chunks:
            first, newline, text = tidy(decoder.decode(chunk)).partition("\n")
            rest += first[: MAX_LINE + 1 - len(rest)]
            if newline:
                lines = text.split("\n")
                lines.insert(0, self._whole(rest))
                rest = lines.pop()
                yield [strip_escapes(line) for line in lines] if "\x1b" in text else lines
        yield [self._whole(rest + decoder.decode(b"", final=True))]

    def _whole(self, line: str) -> str:
        self.overlong += len(line) > MAX_LINE
        return strip_escapes(line[:MAX_LINE])


class TextParser:
    """Holds back the latest entry, since a terminal may have wrapped the rest of it onto the next line."""

    def __init__(self, near: float, head: str) -> None:
        """`head` is the log's start, which tells where a terminal would have wrapped."""
        self._headers = Headers(near)
        self._known: dict[str, Header] = {}
        self._entries: list[Entry] = []
        self._widths = _widths(head)
        self._previous = ""
        """The line before this one, while it belongs to an entry with a header."""

    def parse(self, batches: Iterable[list[str]]) -> Iterator[list[Entry]]:
        for lines in batches:
            self._add(lines)
            ready, self._entries = self._entries[:-1], self._entries[-1:]
            yield ready
        yield self._entries

    def _add(self, lines: list[str]) -> None:
        known, append = self._known.get, self._entries.append
        previous = self._previous
        for line in lines:
            head, colon, text = line.partition(": ")
            header = known(head) or (colon and self._learn(head))
            if not header:
                previous = self._add_bare(line, previous) if line.strip() else previous
            elif text and not text.isspace():
                time, source, fields = header
                append((time, source, text, fields))
                previous = line
            else:
                previous = ""
        self._previous = previous

    def _learn(self, head: str) -> Header | None:
        """Most lines share their header with a neighbour, so few are parsed."""
        header = self._headers.parse(head)
        if header:
            if len(self._known) >= _MAX_HEADERS:
                self._known.clear()
            self._known[head] = header
        return header

    def _add_bare(self, line: str, previous: str) -> str:
        """Take a line that has no header. Returns it if the next line may continue it."""
        text = _QUOTING.sub("", line)
        if not text.strip() or (text.endswith("]:") and self._headers.parse(text[:-1])):
            return ""
        if _NOT_LOG.match(text):
            return ""
        if found := _INSTALLER.match(text):
            self._entries.append((seconds_of(found[1]), "installer", _installer_text(found[2], found[3]), {}))
        elif _CONSOLE.match(text):
            self._entries.append((None, "installer", text.strip(), {}))
        elif previous and (glue := _wrapped(previous, text, self._widths)) is not None:
            time, source, start, fields = self._entries[-1]
            self._entries[-1] = (time, source, (start + glue + text)[:MAX_LINE], fields)
            return line
        else:
            # journalctl indents the further lines of a message as deep as the header.
            further = self._entries and text.startswith(" " * 16)
            time, source, _, fields = self._entries[-1] if further else (None, "", "", _NO_HEADER[2])
            self._entries.append((time, source, text.lstrip() if further else text, fields))
        return ""


def _widths(head: str) -> list[int]:
    """Where lines may have been wrapped: at the widest, and at a length that a line with no header often follows."""
    lines = [line for line in head.split("\n") if line.strip() and not _NOT_LOG.match(line)]
    followed = Counter(len(line) for line, after in itertools.pairwise(lines) if "]: " in line and "]: " not in after)
    widths = [width for width, count in followed.most_common(1) if count > 1]
    return [width for width in (*widths, max(map(len, lines), default=0)) if width >= NARROWEST_TERMINAL]


def _wrapped(previous: str, text: str, widths: list[int]) -> str | None:
    """What joins two lines, if the first one ran out of room."""
    if _OWN_LINE.match(text):
        return None
    for width in widths:
        if len(previous) <= width <= len(previous) + 1 + len(text.split(None, 1)[0]) and len(text) <= width:
            return "" if len(previous) == width else " "
    return None


def _installer_text(level: str, message: str) -> str:
    """The line as openshift-install prints it on a console, so that one rule reads both."""
    message = message.rstrip()
    if message.startswith('"'):
        message = _LOGRUS_ESCAPE.sub(lambda found: " " if found[1] in "nt" else found[1], message[1:].removesuffix('"'))
    return f"{level.upper()} {message}"
