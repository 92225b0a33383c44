"""Threads for work that may never end, such as a name lookup or a reply that comes one byte at a time."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class DaemonThreads(Executor):
    """A pool of at most `limit` threads. Unlike with ThreadPoolExecutor, nothing waits for them, not even at exit.

    So a caller can give up with `future.result(timeout)`, whatever the work is stuck in.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._threads = 0
        self._unfinished = 0
        self._closed = False

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError("These threads have been shut down.")
            self._queue.put((future, partial(work, *args, **kwargs)))
            self._unfinished += 1
            if self._threads < min(self._unfinished, self._limit):
                self._threads += 1
                threading.Thread(target=self._serve, daemon=True).start()
        return future

    def shutdown(self, wait: bool = False, *, cancel_futures: bool = True) -> None:
        """Cancel the work that has not begun, and let each thread end once it is free. It never waits."""
        with self._lock:
            self._closed = True
            for _ in range(self._threads):
                self._queue.put(None)

    def _serve(self) -> None:
        while item := self._queue.get():
            self._run(*item)
            # An idle thread must not keep a large result in memory.
            del item

    def _run(self, future: Future[T], work: Callable[[], T]) -> None:
        if self._closed:
            future.cancel()
        report: Callable[[], None] | None = None
        if future.set_running_or_notify_cancel():
            try:
                report = partial(future.set_result, work())
            except BaseException as error:
                report = partial(future.set_exception, error)
        # The thread counts as free before the caller wakes, so that the caller's next work starts no other.
        with self._lock:
            self._unfinished -= 1
        if report:
            report()
