"""A saved log, folder or bundle as one stream of entries in time order."""

from __future__ import annotations

import heapq
import itertools
import math
import os
import stat
import time
from collections.abc import Iterable, Iterator

from ...module_utils._errors import InputError
from .bundle import Contents, collect, is_wanted
from .entry import DATED, Entry
from .headers import DAY, HALF_YEAR
from .log import Log
from .members import folder_members, tar_members
from .packed import Budget, is_tar

_BATCH = 1000
_MAX_IN_A_SECOND = 50_000


class Saved:
    def __init__(self, path: str, max_expanded: int, scratch: str) -> None:
        """`scratch` is a private folder for what has to be copied out of a packed bundle."""
        self._contents = _open(path, Budget(max_expanded), scratch)

    @property
    def files(self) -> list[str]:
        return [log.name for log in self._contents.logs]

    @property
    def unread(self) -> list[str]:
        return self._contents.unread

    @property
    def overlong(self) -> int:
        return sum(log.lines.overlong for log in self._contents.logs)

    def entries(self) -> Iterator[list[Entry]]:
        logs, events = self._contents.logs, self._contents.events
        near = self._near()
        if len(logs) == 1 and not events:
            return logs[0].entries(near)
        streams = [_from_node(log.entries(near), log.node) for log in logs]
        merged = _merge([*streams, sorted(events, key=lambda event: event[0] or math.inf)])
        return iter(lambda: list(itertools.islice(merged, _BATCH)), [])

    def _near(self) -> float:
        """A date that the logs give or, failing that, one that puts their start in the year before they were saved."""
        hints = [*(log.date_hint for log in self._contents.logs), *(event[0] for event in self._contents.events)]
        saved = self._contents.modified if DATED < self._contents.modified < time.time() else time.time()
        return next(filter(None, hints), saved + DAY - HALF_YEAR)


def _open(path: str, budget: Budget, scratch: str) -> Contents:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        raise InputError(f"The journal {path} does not exist.") from None
    except OSError as error:
        raise InputError(f"The journal {path} cannot be read: {error.strerror}.") from None
    if stat.S_ISDIR(status.st_mode):
        members, bundle = folder_members(path)
    elif not stat.S_ISREG(status.st_mode):
        raise InputError(f"The journal {path} is not a regular file or a folder.")
    elif is_tar(path):
        members, bundle = [], path
    else:
        return Contents([Log(path, path, budget)], modified=status.st_mtime)
    if bundle:
        members += tar_members(bundle, is_wanted, scratch, budget)
    contents = collect(members, path, budget)
    if not contents.logs and not contents.events:
        why = contents.unread[0] if contents.unread else "it needs bootstrap/journals/*.log, or saved logs"
        raise InputError(f"{path} holds no journal that can be read: {why}.")
    return contents


def _from_node(batches: Iterable[list[Entry]], node: str) -> Iterable[Entry]:
    entries = itertools.chain.from_iterable(batches)
    return ((at, f"{node}/{source}", text, fields) for at, source, text, fields in entries) if node else entries


def _merge(streams: list[Iterable[Entry]]) -> Iterator[Entry]:
    """A bundle has most lines twice, in the unit's log and in the whole journal. Those are read once."""
    current, owners = -1, dict[int, int]()
    for second, number, entry in heapq.merge(*itertools.starmap(_keyed, enumerate(streams))):
        if second != current or len(owners) > _MAX_IN_A_SECOND:
            current, owners = second, {}
        if owners.setdefault(hash(entry[2].strip()), number) == number:
            yield entry


def _keyed(number: int, entries: Iterable[Entry]) -> Iterator[tuple[int, int, Entry]]:
    """A line with no time stays behind the line before it."""
    second = 0
    for entry in entries:
        second = second if entry[0] is None else int(entry[0])
        yield second, number, entry
