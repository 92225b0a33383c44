"""A time limit that holds whatever hangs."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_Inbox = SimpleQueue[tuple[Callable[[], Any], SimpleQueue[Any]] | None]


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())


class Lanes:
    """Threads that can be left behind, since a socket timeout covers neither a name lookup nor a reply that drips.

    They are daemons, and end with the task's process at the latest. One that finishes in time is used again.
    """

    def __init__(self) -> None:
        self._idle: SimpleQueue[_Inbox] = SimpleQueue()

    def within(self, seconds: float, work: Callable[[], T]) -> T:
        """The result of `work`, or TimeoutError after `seconds`."""
        try:
            inbox = self._idle.get_nowait()
        except Empty:
            inbox = SimpleQueue()
            threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
        outbox: SimpleQueue[T | Exception] = SimpleQueue()
        inbox.put((work, outbox))
        try:
            result = outbox.get(timeout=seconds)
        except Empty:
            inbox.put(None)
            raise TimeoutError from None
        self._idle.put(inbox)
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        with contextlib.suppress(Empty):
            while True:
                self._idle.get_nowait().put(None)


def _serve(inbox: _Inbox) -> None:
    for work, outbox in iter(inbox.get, None):
        try:
            outbox.put(work())
        except Exception as error:
            outbox.put(error)
