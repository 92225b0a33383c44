"""What is read of a gather bundle or a folder. Rendered assets and API dumps, which hold secrets, are not."""

from __future__ import annotations

import json
import os
import re
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any, cast

from ...module_utils._errors import InputError
from ...module_utils._text.display import one_line
from ...module_utils._text.files import MIB, detect_encoding
from .bundle_events import Containers, service_events
from .entry import Entry
from .log import Log
from .streams import Budget, File, Slice, Stream, decompressed

MAX_FILES = 100_000
MAX_CANDIDATES = 1000
MAX_LOGS = 200
MAX_RECORD_FILE = 16 * MIB

_JOURNAL = re.compile(r"(?:^|/)(?:control-plane/([^/]+)/)?journals/([^/]+)\.log(?:\.gz)?$")
_SERVICE = re.compile(r"(?:^|/)bootstrap/services/([^/]+)\.json$")
_CONTAINER = re.compile(r"(?:^|/)bootstrap/(?:containers|pods)/([^/]+)\.(log|inspect)$")
_LOOSE = re.compile(r"\.(?:(log)|txt|jsonl?|export|out|journal)(?:\.\d+)?(?:\.gz)?$|(?:^|/)[^./]+$", re.IGNORECASE)
_NEVER = re.compile(r"(?:^|/)(?:rendered-assets|resources|auth|tls|control-plane|unit-status|\.git)/|(?:^|/)\._")


@dataclass(frozen=True, slots=True)
class Member:
    path: str
    stream: Stream
    modified: float


@dataclass(slots=True)
class Contents:
    logs: list[tuple[Log, str]] = field(default_factory=list)
    """Each with the control-plane node that it comes from, if it is not the bootstrap node's."""
    events: list[Entry] = field(default_factory=list)
    """From service records and failed containers."""
    unread: list[str] = field(default_factory=list)
    modified: float = 0


def is_tar(stream: Stream) -> bool:
    return stream.peek(262)[257:] == b"ustar"


class _Headers:
    """What tarfile reads from. It would take a header of any size into memory."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.tell, self.seek = stream.tell, stream.seek

    def read(self, size: int) -> bytes:
        if size > MIB:
            raise tarfile.ReadError
        return self._stream.read(size)


def tar_members(stream: Stream, name: str, budget: Budget) -> Iterator[Member]:
    try:
        with tarfile.TarFile(fileobj=cast(IO[bytes], _Headers(stream))) as archive:
            for count, info in enumerate(archive):
                _require_few(count, name)
                if info.isreg():
                    budget.require(info.size, name)
                    yield Member(info.name, Slice(stream.fork(), info.size), info.mtime)
            # tarfile stops quietly at a damaged header. A sound archive has only zeros left, and a gzip checksum.
            ended = stream.tell() == archive.offset + tarfile.BLOCKSIZE
        if not ended or any(chunk.strip(b"\0") for chunk in stream.chunks()):
            raise tarfile.ReadError
    except (tarfile.TarError, ValueError, RecursionError):
        raise InputError(f"The bundle {name} is corrupt or cut short; copy or gather it again.") from None


def folder_members(folder: str, budget: Budget) -> Iterator[Member]:
    """The folder's files, and those of the newest bundle in it. Links to folders are not followed."""

    def refuse(error: OSError) -> None:
        raise InputError(f"The folder {error.filename} cannot be read: {error.strerror}.")

    count, bundles = 0, []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders.sort()
        for path in (os.path.join(parent, name) for name in sorted(names)):
            _require_few(count := count + 1, folder)
            if not os.path.isfile(path):
                continue
            if re.fullmatch(r"log-bundle.*\.(?:tar|tar\.gz|tgz)", os.path.basename(path)):
                bundles.append(path)
            else:
                # The folder's own name counts, as it may be a bundle's bootstrap/ or journals/.
                own = os.path.basename(folder) if os.path.basename(folder) in ("bootstrap", "journals") else ""
                yield Member(os.path.join(own, os.path.relpath(path, folder)), File(path), os.path.getmtime(path))
    if bundles:
        newest = max(bundles, key=os.path.basename)
        yield from tar_members(decompressed(File(newest), newest, budget), newest, budget)


def _require_few(count: int, name: str, limit: int = MAX_FILES, what: str = "files") -> None:
    if count > limit:
        raise InputError(f"{name} holds more than the limit of {limit:,} {what}; name one install's logs.")


def collect(members: Iterable[Member], name: str, budget: Budget) -> Contents:
    contents, containers = Contents(), Containers()
    loose: list[Member] = []
    for member in members:
        path = member.path
        if found := _JOURNAL.search(path):
            # A control-plane node's whole journal is mostly about other things than bootstrap.
            if not (found[1] and found[2] == "journal"):
                _add_log(contents, member, found[1] or "", budget)
        elif found := _SERVICE.search(path):
            contents.events += service_events(found[1], _load(member, contents))
        elif (found := _CONTAINER.search(path)) and found[2] == "log":
            containers.add_log(found[1], member.stream)
        elif found:
            containers.add_inspection(found[1], _load(member, contents))
        elif _LOOSE.search(path) and not _NEVER.search(path):
            loose.append(member)
            _require_few(len(loose), name, MAX_CANDIDATES, "files that may be logs")
        _require_few(len(contents.logs), name, MAX_LOGS, "logs")
    contents.events += containers.failures()
    is_bundle = bool(contents.logs or contents.events)
    for member in loose:
        if not is_bundle or member.path.endswith(".openshift_install.log"):
            _add_log(contents, member, "", budget, certain=bool(re.search(r"\.(?:log|journal)\b", member.path.lower())))
            _require_few(len(contents.logs), name, MAX_LOGS, "logs")
    return contents


def _add_log(contents: Contents, member: Member, node: str, budget: Budget, certain: bool = True) -> None:
    name = one_line(member.path)
    log = Log(decompressed(member.stream, name, budget), name)
    if log.objection:
        contents.unread += [f"{name} is {log.objection}"] if certain else []
    elif certain or log.has_headers:
        contents.logs.append((log, node))
        contents.modified = max(contents.modified, member.modified)


def _load(member: Member, contents: Contents) -> Any:
    data = member.stream.read(MAX_RECORD_FILE)
    try:
        return json.loads(data.decode(detect_encoding(data[:4]))) if data.strip() else None
    except (ValueError, RecursionError):
        contents.unread.append(f"{one_line(member.path)} is not JSON of at most {MAX_RECORD_FILE // MIB} MiB")
        return None
