"""One saved log: which form it has, and its entries."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from ...module_utils._errors import InputError
from .entry import Entry, entries_of, strip_escapes
from .headers import Headers, date_hint
from .packed import Budget, chunks, opened, read_start, verify
from .records import export_records, json_records
from .text import Lines, TextParser, tidy

HEAD = 64 * 1024

_EXPORT = re.compile(r"^(?:__CURSOR=|__REALTIME_TIMESTAMP=\d)", re.MULTILINE)
_JSON = re.compile(
    r'^[\s>\x1e]{0,20}(?:data: |\[)?(?:\{.*)?"(?:__CURSOR|__REALTIME_TIMESTAMP|MESSAGE)"\s*:', re.MULTILINE
)
_NOT_TEXT = re.compile("[\x01-\x06\x0e-\x1a\x1c\x1d\x1f\ufffd]")
_OTHER_FORMATS = {
    b"LPKSHHRH": "one of systemd's binary journal files; save it with journalctl --file FILE -o json",
    b"PK\x03\x04": "a zip archive; unpack it first",
    b"BZh9": "compressed with bzip2; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
}


class Log:
    def __init__(self, path: str, name: str, budget: Budget, node: str = "") -> None:
        """`node` is the control-plane node that the log comes from, if it is not the bootstrap node's."""
        self.name, self.node = name, node
        self.lines = Lines()
        self._path, self._budget = path, budget
        self._start = read_start(path, name, HEAD)
        self._encoding = json.detect_encoding(self._start)
        head = self._start.decode(self._encoding, "replace")
        self._head = strip_escapes(tidy(head))
        self._is_mostly_zeros = head.count("\0") > len(head) / 2
        self._is_export = bool(_EXPORT.search(self._head))
        self._is_json = not self._is_export and bool(_JSON.search(self._head))

    @property
    def date_hint(self) -> float | None:
        return date_hint(self._head)

    @property
    def objection(self) -> str | None:
        """Why this is no log at all."""
        for magic, what in _OTHER_FORMATS.items():
            if self._start.startswith(magic):
                return what
        if not self._is_export and (self._is_mostly_zeros or len(_NOT_TEXT.findall(self._head)) > len(self._head) / 10):
            return "a binary file, not a log"
        return None

    @property
    def has_headers(self) -> bool:
        """Whether the content alone shows that this is a journal."""
        headers = Headers(0)
        heads = (line.partition(": ")[0] for line in self._head.split("\n", 200)[:200] if ": " in line)
        return self._is_export or self._is_json or any(map(headers.parse, heads))

    def entries(self, near: float) -> Iterator[list[Entry]]:
        """`near` is a time close enough to the log's start to give its lines their year."""
        if objection := self.objection:
            raise InputError(f"The journal {self.name} is {objection}.")
        verify(self._path, self.name, self._budget)
        chunks = _as_utf8(self._chunks(), self._encoding)
        if not (self._is_export or self._is_json):
            return TextParser(near, self._head).parse(self.lines.split(chunks))
        batches = export_records(chunks) if self._is_export else json_records(self.lines.split(chunks))
        return ([entry for record in records for entry in entries_of(record)] for records in batches)

    def _chunks(self) -> Iterator[bytes]:
        with opened(self._path, self.name) as file:
            yield from chunks(file)


def _as_utf8(chunks: Iterable[bytes], encoding: str) -> Iterable[bytes]:
    """UTF-8 passes untouched, since the export format holds binary lengths."""
    if encoding.startswith("utf-8"):
        return chunks
    return (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
