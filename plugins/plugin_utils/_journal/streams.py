"""Byte streams that can be forked, so that a bundle's journals are read side by side with nothing unpacked."""

from __future__ import annotations

import copy
import os
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from ...module_utils._errors import InputError
from ...module_utils._text.files import MIB

CHUNK = 128 * 1024
GZIP = b"\x1f\x8b"


class Stream(ABC):
    position = 0

    @abstractmethod
    def _next(self, size: int) -> bytes:
        """At most `size` further bytes, and none only at the end."""

    def fork(self) -> Stream:
        """A stream that goes on from here by itself."""
        return copy.copy(self)

    def read(self, size: int) -> bytes:
        parts = []
        while size > 0 and (part := self._next(min(size, CHUNK))):
            parts.append(part)
            self.position += len(part)
            size -= len(part)
        return b"".join(parts)

    def peek(self, size: int) -> bytes:
        return self.fork().read(size)

    def chunks(self) -> Iterator[bytes]:
        while chunk := self.read(CHUNK):
            yield chunk

    def tell(self) -> int:
        return self.position

    def seek(self, position: int) -> None:
        """Forwards only, which is all that tarfile needs."""
        while position > self.position and self.read(min(position - self.position, CHUNK)):
            pass


class File(Stream):
    """Opened for each read, so a folder of any size needs no more than one descriptor."""

    def __init__(self, path: str) -> None:
        self._path = path

    def _next(self, size: int) -> bytes:
        try:
            with open(self._path, "rb", buffering=0) as file:
                return os.pread(file.fileno(), size, self.position)
        except OSError as error:
            raise InputError(f"The journal {self._path} cannot be read: {error.strerror}.") from None


class Slice(Stream):
    """The next `size` bytes of another stream."""

    def __init__(self, source: Stream, size: int) -> None:
        self._source, self._size = source, size

    def _next(self, size: int) -> bytes:
        return self._source.read(min(size, self._size - self.position))

    def fork(self) -> Stream:
        return Slice(self._source.fork(), self._size - self.position)


@dataclass(slots=True)
class Budget:
    """How far everything under one path may expand, in all."""

    limit: int
    used: int = 0

    def require(self, size: int, name: str) -> None:
        if self.used + size > self.limit:
            raise InputError(
                f"The journal {name} expands to more than the limit of {self.limit / MIB:g} MiB; "
                "raise max_expanded_mib if that is expected."
            )


class Gunzip(Stream):
    def __init__(self, source: Stream, name: str, budget: Budget) -> None:
        self._source, self._name, self._budget = source, name, budget
        self._inflater = zlib.decompressobj(wbits=31)
        self._input = b""
        self._furthest = [0]
        """Shared with the forks, so that bytes which are read twice count once."""

    def _next(self, size: int) -> bytes:
        while True:
            self._input = self._input or self._source.read(32 * 1024)
            if self._inflater.eof:
                self._input += self._source.read(2)
                if not self._input.startswith(GZIP):
                    return b""
                self._inflater = zlib.decompressobj(wbits=31)
            exhausted = not self._input
            try:
                data = self._inflater.decompress(self._input, size)
            except zlib.error:
                raise InputError(f"The journal {self._name} is corrupt gzip data; copy it again.") from None
            self._input = self._inflater.unused_data if self._inflater.eof else self._inflater.unconsumed_tail
            if data:
                self._count(self.position + len(data))
                return data
            if exhausted and not self._inflater.eof:
                raise InputError(f"The journal {self._name} is gzip data that is cut short; copy it again.")

    def _count(self, reached: int) -> None:
        if (new := reached - self._furthest[0]) > 0:
            self._budget.require(new, self._name)
            self._budget.used += new
            self._furthest[0] = reached

    def fork(self) -> Stream:
        twin = copy.copy(self)
        twin._source, twin._inflater = self._source.fork(), self._inflater.copy()
        return twin


def decompressed(stream: Stream, name: str, budget: Budget) -> Stream:
    """A browser may gzip a download that is gzip already."""
    for _ in range(2):
        if stream.peek(2) == GZIP:
            stream = Gunzip(stream, name, budget)
    return stream
