"""What tars and zips share: their members' names and links, and the reasons to refuse them."""

from __future__ import annotations

import lzma
import posixpath
import struct
import zlib

from ..._errors import InputError
from . import limits
from .contents import LINK, Contents, GatherFile, is_wanted

CUT_OFF = "is cut off before its end; copy or download it again"
DAMAGED = "is a damaged archive; copy or download it again"
DAMAGE = (OSError, zlib.error, lzma.LZMAError, ValueError, OverflowError, IndexError, RecursionError, struct.error)


def name_in_gather(member_name: str) -> str:
    return posixpath.normpath("/" + member_name.replace("\\", "/")).lstrip("/")


def too_much(contents: Contents, allowed: int, of_what: str) -> InputError:
    limit = limits.size_in_words(allowed)
    return contents.refusal(f"unpacks to more {of_what} than the limit of {limit} for an archive of its size")


def add_link(contents: Contents, name: str, target: str, *, is_relative: bool) -> None:
    """A link can stand only for another member. What it names on this machine is never looked at."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target) if is_relative else target)
    if is_wanted(name, head=bytes):
        linked = contents.files.get(path)
        contents.add(GatherFile(name, linked.size, linked.fetch) if linked else GatherFile.unreadable(name, LINK))
    elif path.startswith(("/", "../")) and "." not in posixpath.basename(target):
        contents.closed_folders.append(name)
