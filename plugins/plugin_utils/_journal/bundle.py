"""What is read of a gather bundle or a folder. Rendered assets and most API dumps hold secrets, and are not."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._text.display import one_line
from ...module_utils._text.files import MIB
from .bundle_events import Containers, service_events
from .entry import Entry
from .log import Log
from .members import Member, require_few
from .packed import Budget, read_start

MAX_CANDIDATES = 1000
MAX_LOGS = 200
MAX_JSON = 16 * MIB

_JOURNAL = re.compile(r"(?:^|/)(?:control-plane/(?P<node>[^/]+)/)?journals/(?P<unit>[^/]+)\.log(?:\.gz)?$")
_SERVICE = re.compile(r"(?:^|/)bootstrap/services/(?P<unit>[^/]+)\.json$")
_CONTAINER = re.compile(r"(?:^|/)bootstrap/(?:containers|pods)/(?P<stem>[^/]+)\.(?P<ending>log|inspect)$")
_LOOSE = re.compile(
    r"\.(?:log|txt|jsonl?|export|out|journal)(?:\.\d+)?(?:\.gz|\.xz)?$|(?:^|/)[^./]+$", flags=re.IGNORECASE
)
_NEVER = re.compile(r"(?:^|/)(?:rendered-assets|resources|auth|tls|control-plane|unit-status|\.git)/|(?:^|/)\._")


@dataclass(slots=True)
class Contents:
    logs: list[Log] = field(default_factory=list)
    events: list[Entry] = field(default_factory=list)
    """From service records and failed containers."""
    unread: list[str] = field(default_factory=list)
    modified: float = 0


def is_wanted(name: str) -> bool:
    return any(pattern.search(name) for pattern in (_JOURNAL, _SERVICE, _CONTAINER)) or _may_be_a_log(name)


def _may_be_a_log(name: str) -> bool:
    return bool(_LOOSE.search(name)) and not _NEVER.search(name)


def collect(members: Iterable[Member], name: str, budget: Budget) -> Contents:
    contents, containers = Contents(), Containers()
    loose: list[Member] = []
    for member in members:
        if found := _JOURNAL.search(member.name):
            # A control-plane node's whole journal is mostly about other things than bootstrap.
            if not (found["node"] and found["unit"] == "journal"):
                _add_log(contents, member, budget, found["node"] or "")
        elif found := _SERVICE.search(member.name):
            contents.events += service_events(found["unit"], _load_json(member, contents))
        elif (found := _CONTAINER.search(member.name)) and found["ending"] == "log":
            containers.add_log(found["stem"], member.path)
        elif found:
            containers.add_inspection(found["stem"], _load_json(member, contents))
        elif _may_be_a_log(member.name):
            loose.append(member)
            require_few(len(loose), name, MAX_CANDIDATES, "files that may be logs")
        require_few(len(contents.logs), name, MAX_LOGS, "logs")
    contents.events += containers.failures()
    is_bundle = bool(contents.logs or contents.events)
    for member in loose:
        if not is_bundle or member.name.endswith(".openshift_install.log"):
            _add_log(contents, member, budget, certain=bool(re.search(r"\.(?:log|journal)\b", member.name.lower())))
            require_few(len(contents.logs), name, MAX_LOGS, "logs")
    return contents


def _add_log(contents: Contents, member: Member, budget: Budget, node: str = "", certain: bool = True) -> None:
    """`certain` is false when only the content can tell whether the file is a log."""
    log = Log(member.path, one_line(member.name), budget, node)
    if log.objection:
        if certain:
            contents.unread.append(f"{log.name} is {log.objection}")
    elif certain or log.has_headers:
        contents.logs.append(log)
        contents.modified = max(contents.modified, member.modified)


def _load_json(member: Member, contents: Contents) -> Any:
    name = one_line(member.name)
    data = read_start(member.path, name, MAX_JSON)
    try:
        return json.loads(data) if data.strip() else None
    except (ValueError, RecursionError):
        contents.unread.append(f"{name} is not JSON of at most {MAX_JSON // MIB} MiB")
        return None
