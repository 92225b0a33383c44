"""The contents of a packed gather. Nothing is unpacked under its own name, so no member can land anywhere."""

from __future__ import annotations

import bz2
import gzip
import lzma
import os
import posixpath
import stat
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from typing import IO, Any

from ..._text.files import MIB
from . import limits
from .contents import HEAD_BYTES, LINK, NOT_REGULAR, Contents, GatherFile, Unreadable, is_wanted

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}
_OTHER_FORMATS = {b"\x28\xb5\x2f\xfd": "zstd", b"7z\xbc\xaf": "7z", b"Rar!": "RAR"}
_CUT_OFF = "is cut off before its end; copy or download it again"
_DAMAGED = "is a damaged archive; copy or download it again"
_DAMAGE = (OSError, zlib.error, lzma.LZMAError, ValueError, OverflowError, IndexError, RecursionError, struct.error)
_CHUNK = MIB // 4


def list_archive(contents: Contents, file: IO[bytes], cleanup: ExitStack) -> bool:
    """Fill `contents` from a file. Returns False if its first bytes are not those of an archive."""
    head = file.read(tarfile.BLOCKSIZE)
    file.seek(0)
    for magic, name in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise contents.refusal(f"is packed with {name}; unpack it, or pack it as tar, tar.gz, tar.xz or zip")
    size = os.fstat(file.fileno()).st_size
    allowed = min(max(size * limits.MAX_EXPANSION, limits.FREE_EXPANSION_BYTES), limits.MAX_UNPACKED_BYTES)
    if head[257:262] == b"ustar":
        _list_tar(contents, _Stream(contents, file, size + 1), cleanup)
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _list_zip(contents, file, allowed)
    else:
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        if decompress is None:
            return False
        _list_tar(contents, _Stream(contents, cleanup.enter_context(decompress(file)), allowed), cleanup)
    return True


def _name_in_gather(member_name: str) -> str:
    return posixpath.normpath("/" + member_name.replace("\\", "/")).lstrip("/")


def _expands_too_far(contents: Contents) -> Exception:
    most = limits.size_in_words(limits.MAX_UNPACKED_BYTES)
    return contents.refusal(f"unpacks to more than the limit of {limits.MAX_EXPANSION} times its size, or {most}")


def _keeps_too_much(contents: Contents) -> Exception:
    return contents.refusal(f"has more than the limit of {limits.size_in_words(limits.MAX_KEPT_BYTES)} of objects")


class _Stream:
    """A tar's bytes, read once from start to end, within the limit on what an archive may unpack to."""

    def __init__(self, contents: Contents, source: IO[bytes], allowed: int) -> None:
        self._contents = contents
        self._source = source
        self._allowed = allowed
        self._position = 0
        self.last_read = b""

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        # tarfile reads a header whole, however large it claims to be.
        if not 0 <= size <= MIB:
            raise self._contents.refusal(_DAMAGED)
        self.last_read = self._source.read(size)
        self._position += len(self.last_read)
        if self._position > self._allowed:
            raise _expands_too_far(self._contents)
        return self.last_read

    def seek(self, position: int) -> None:
        if position < self._position:
            raise self._contents.refusal(_DAMAGED)
        while self._position < position:
            self.read_exactly(min(position - self._position, _CHUNK))

    def read_exactly(self, size: int) -> bytes:
        data = self.read(size)
        if len(data) < size:
            raise EOFError
        return data


class _Spool:
    """The files that are kept from a tar. Past a small size they go to a private file that has no name."""

    def __init__(self, contents: Contents, cleanup: ExitStack) -> None:
        self._contents = contents
        self._file = cleanup.enter_context(tempfile.SpooledTemporaryFile(32 * MIB))  # noqa: SIM115
        self._size = 0

    def keep(self, head: bytes, stream: _Stream, size: int) -> Callable[[], bytes]:
        start = self._size
        if start + size > limits.MAX_KEPT_BYTES:
            raise _keeps_too_much(self._contents)
        self._append(head)
        while left := start + size - self._size:
            self._append(stream.read_exactly(min(left, _CHUNK)))
        return partial(self._fetch, start, size)

    def _append(self, data: bytes) -> None:
        try:
            self._size += self._file.write(data)
        except OSError as error:
            raise self._contents.refusal(f"needs room in {tempfile.gettempdir()}: {error.strerror}") from None

    def _fetch(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)


def _list_tar(contents: Contents, stream: _Stream, cleanup: ExitStack) -> None:
    spool = _Spool(contents, cleanup)
    try:
        archive: Any = tarfile.TarFile(fileobj=stream)  # type: ignore[arg-type]
        while member := archive.next():
            archive.members.clear()
            _add_tar_member(contents, member, stream, spool)
        # tarfile takes a header that is missing or damaged for the end. The true end is a block of zeros.
        if len(stream.last_read) < tarfile.BLOCKSIZE:
            raise EOFError
        if any(stream.last_read):
            raise contents.refusal(_DAMAGED)
        # The checksum of a compressed file is at its very end.
        while stream.read(_CHUNK):
            pass
    except EOFError:
        raise contents.refusal(_CUT_OFF) from None
    except tarfile.TarError:
        if stream.tell() <= tarfile.BLOCKSIZE and stream.last_read[257:262] != b"ustar":
            raise contents.refusal("is compressed, but is not a tar archive; unpack it") from None
        raise contents.refusal(_CUT_OFF if len(stream.last_read) < tarfile.BLOCKSIZE else _DAMAGED) from None
    except _DAMAGE:
        raise contents.refusal(_DAMAGED) from None


def _add_tar_member(contents: Contents, member: tarfile.TarInfo, stream: _Stream, spool: _Spool) -> None:
    name = _name_in_gather(member.name)
    contents.note_entry(name)
    if member.size < 0:
        raise contents.refusal(_DAMAGED)
    if member.isdir():
        return
    if member.issym() or member.islnk():
        _add_link(contents, name, member.linkname, is_relative=member.issym())
    elif not member.isreg() or member.issparse():
        if is_wanted(name, head=bytes):
            contents.add(GatherFile.unreadable(name, NOT_REGULAR))
    else:
        head = stream.read_exactly(min(member.size, HEAD_BYTES))
        if is_wanted(name, lambda: head):
            is_too_large = member.size > limits.MAX_FILE_BYTES
            contents.add(
                GatherFile(name, member.size, bytes if is_too_large else spool.keep(head, stream, member.size))
            )
        # Whoever packs an unpacked archive again leaves an owner's name, and times that mean nothing.
        if name == "insights-operator/gathers.json" and member.mode == 0o640 and not member.uname and member.mtime:
            contents.written_by_insights = datetime.fromtimestamp(member.mtime, UTC)


def _add_link(contents: Contents, name: str, target: str, *, is_relative: bool) -> None:
    """A link can stand only for another member. What it names on this machine is never looked at."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target) if is_relative else target)
    if is_wanted(name, head=bytes):
        linked = contents.files.get(path)
        contents.add(GatherFile(name, linked.size, linked.fetch) if linked else GatherFile.unreadable(name, LINK))
    elif path.startswith(("/", "../")) and "." not in posixpath.basename(target):
        contents.closed_folders.append(name)


def _list_zip(contents: Contents, file: IO[bytes], allowed: int) -> None:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, *_DAMAGE):
        # A zip's table of contents is at its end.
        raise contents.refusal(_DAMAGED if zipfile.is_zipfile(file) else _CUT_OFF) from None
    kept = 0
    for member in archive.infolist():
        name = _name_in_gather(member.filename)
        contents.note_entry(name)
        if member.flag_bits & 1:
            raise contents.refusal("is a zip with a password; unpack it")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise contents.refusal("is a zip with a compression method other than deflate; unpack it")
        if member.filename.endswith(("/", "\\")):
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            _add_link(contents, name, os.fsdecode(_zip_head(archive, member)), is_relative=True)
        elif is_wanted(name, partial(_zip_head, archive, member)):
            contents.add(GatherFile(name, member.file_size, partial(_zip_bytes, archive, member, member.file_size)))
            kept += member.file_size if member.file_size <= limits.MAX_FILE_BYTES else 0
    if kept > limits.MAX_KEPT_BYTES:
        raise _keeps_too_much(contents)
    if kept > allowed:
        raise _expands_too_far(contents)


def _zip_bytes(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(size)
    except (zipfile.BadZipFile, EOFError, NotImplementedError, RuntimeError, *_DAMAGE):
        raise Unreadable("is damaged in the zip") from None


def _zip_head(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        return _zip_bytes(archive, member, HEAD_BYTES)
    except Unreadable:
        return b""
