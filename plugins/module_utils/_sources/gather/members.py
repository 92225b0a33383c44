"""What tars and zips share: their members' names and links, and the reasons to refuse them."""

from __future__ import annotations

import lzma
import posixpath
import struct
import zlib

from . import limits
from .contents import LINK, Contents, GatherFile, is_wanted

CUT_OFF = "is cut off before its end; copy or download it again"
DAMAGED = "is a damaged archive; copy or download it again"
DAMAGE = (OSError, zlib.error, lzma.LZMAError, ValueError, OverflowError, IndexError, RecursionError, struct.error)


def name_in_gather(member_name: str) -> str:
    return posixpath.normpath("/" + member_name.replace("\\", "/")).lstrip("/")


def expands_too_far(contents: Contents) -> Exception:
    most = limits.size_in_words(limits.MAX_UNPACKED_BYTES)
    return contents.refusal(f"unpacks to more than the limit of {limits.MAX_EXPANSION} times its size, or {most}")


def keeps_too_much(contents: Contents) -> Exception:
    return contents.refusal(f"has more than the limit of {limits.size_in_words(limits.MAX_KEPT_BYTES)} of objects")


def add_link(contents: Contents, name: str, target: str, *, is_relative: bool) -> None:
    """A link can stand only for another member. What it names on this machine is never looked at."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target) if is_relative else target)
    if is_wanted(name, head=bytes):
        linked = contents.files.get(path)
        contents.add(GatherFile(name, linked.size, linked.fetch) if linked else GatherFile.unreadable(name, LINK))
    elif path.startswith(("/", "../")) and "." not in posixpath.basename(target):
        contents.closed_folders.append(name)
