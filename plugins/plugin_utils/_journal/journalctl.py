"""A node's journal through any shell on it. Ansible's connections return only finished commands, so this polls."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable

from ...module_utils._errors import InputError
from .entry import strip_escapes
from .live import PAGE, Page, UnavailableError, is_cursor
from .records import json_record
from .redact import clean

Shell = Callable[[str], tuple[str, str]]
"""Runs a command on the node and returns its output and errors, or raises UnavailableError."""

MAX_PAGE_BYTES = 32 * 1024 * 1024

_STATUS = re.compile(r"^fleetward-status=(\d+)$", re.MULTILINE)
_END = "fleetward-end"
_NOT_FOUND = "127"
_HOPELESS = re.compile(r"insufficient permissions|Permission denied|Failed to seek|Failed to add match|nrecognized opt")


class Journalctl:
    def __init__(self, shell: Shell, matches: dict[str, list[str]], directory: str | None) -> None:
        self._shell = shell
        # Without --all a long message is null.
        self._arguments = ["--no-pager", "--all", "--output=json"]
        self._arguments += [f"--directory={directory}"] if directory else []
        for number, (field, values) in enumerate(matches.items()):
            self._arguments += ["+"] * (number > 0) + [f"{field}={value}" for value in values]

    def command(self, cursor: str | None) -> str:
        # --after-cursor would skip a real record whenever the cursor's own is not among the matches.
        arguments = shlex.join([f"--cursor={cursor}"] * bool(cursor) + self._arguments)
        read = f"LC_ALL=C SYSTEMD_COLORS=0 journalctl {arguments} </dev/null; echo fleetward-status=$?"
        return f"{{ {read}; }} | head -n {PAGE} | head -c {MAX_PAGE_BYTES}; echo; echo {_END}"

    def fetch(self, cursor: str | None) -> Page:
        output, errors = self._shell(self.command(cursor))
        lines = strip_escapes(output).replace("\r", "").split("\n")
        other = "\n".join(line for line in lines if not line.startswith("{"))
        said = clean(_STATUS.sub("", other).replace(_END, "") + " " + errors, 300)
        if _END not in lines:
            raise UnavailableError(f"the connection ended early{': ' + said if said else ''}")
        parsed = (json_record(line) for line in lines if line.startswith("{"))
        records = [record for record in parsed if record and is_cursor(record.get("__CURSOR"))]
        status = _STATUS.search(other)
        if not status:
            if all(record["__CURSOR"] == cursor for record in records):
                raise InputError(f"A journal record is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB.")
            return Page(records, more=True)
        if status[1] == _NOT_FOUND:
            raise InputError("The host has no journalctl; check that it is the bootstrap node.")
        if not records and _HOPELESS.search(said):
            hint = " Use become, or a user in the group systemd-journal." if "ermission" in said else ""
            raise InputError(f"journalctl cannot read the journal: {said.rstrip('.')}.{hint}")
        if status[1] != "0" and (said or records):
            raise UnavailableError(f"journalctl ended with status {status[1]}: {said}")
        return Page(records, more=False)
