"""The contents of a packed gather. Nothing is unpacked under its own name, so no member can land anywhere."""

from __future__ import annotations

import bz2
import gzip
import lzma
import os
import tarfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, Any

from .contents import Contents
from .tars import list_tar
from .zips import list_zip

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}
_OTHER_FORMATS = {b"\x28\xb5\x2f\xfd": "zstd", b"7z\xbc\xaf": "7z", b"Rar!": "RAR"}


def list_archive(contents: Contents, file: IO[bytes], cleanup: ExitStack) -> bool:
    """Fill `contents` from a file. Returns False if its first bytes are not those of an archive."""
    head = file.read(tarfile.BLOCKSIZE)
    file.seek(0)
    for magic, name in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise contents.refusal(f"is packed with {name}; unpack it, or pack it as tar, tar.gz, tar.xz or zip")
    size = os.fstat(file.fileno()).st_size
    if head[257:262] == b"ustar":
        list_tar(contents, file, size, cleanup)
    elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        list_zip(contents, file, size)
    else:
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        if decompress is None:
            return False
        list_tar(contents, cleanup.enter_context(decompress(file)), size, cleanup)
    return True
