"""The work of journal_watch: ask for what is new, again and again, until bootstrap completes or time runs out."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future, wait

from ...module_utils._errors import FleetwardError, InputError
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.durations import format_duration, parse_duration
from ...module_utils._threads import DaemonThreads
from ...module_utils._validation import validate
from .._paths import locate
from .copy_file import CopyFile
from .diagnosis import awaited, causes, diagnose, finding
from .entry import entries_of, field_text
from .gateway import Gateway
from .journalctl import Journalctl, Shell
from .live import DEFAULT_UNITS, Page, Source, UnavailableError, is_cursor, matches_for
from .options import SHARED_SPEC, build_engine

SPEC: dict[str, Json] = {
    **SHARED_SPEC,
    "units": {"type": "list", "elements": "str", "default": list(DEFAULT_UNITS)},
    "directory": {"type": "str"},
    "cursor": {"type": "str"},
    "timeout": {"type": "raw", "default": "90m"},
    "poll_interval": {"type": "raw", "default": "2s"},
    "status_interval": {"type": "raw", "default": "1m"},
    "save_to": {"type": "str"},
    "gateway": {"type": "str"},
    "client_cert": {"type": "str"},
    "client_key": {"type": "str"},
    "server_cert": {"type": "str"},
    "background": {"type": "bool", "default": False},
}

_CERTIFICATES = ("client_cert", "client_key", "server_cert")
_TICK = 0.2


class Watch:
    """Making one checks the options; nothing is sent until `run`."""

    def __init__(
        self, args: Json, shell: Shell, say: Callable[[str], None], playbook_dir: str = ".", check_mode: bool = False
    ) -> None:
        params = validate(args, SPEC, "journal_watch")
        self._say = say
        self._timeout, self._poll_interval, self._status_interval = (
            parse_duration(params[name], name, allow_zero=False)
            for name in ("timeout", "poll_interval", "status_interval")
        )
        self._engine = build_engine(params, playbook_dir, say)
        self._cursor: str | None = (params["cursor"] or "").strip() or None
        if self._cursor and not is_cursor(self._cursor):
            raise InputError("cursor must be a journal cursor, such as the one that journal_watch returns.")
        self._matches = matches_for(params["units"])
        self._source = _source(params, shell, self._matches, playbook_dir)
        keep = params["save_to"] and not check_mode
        self._copy = CopyFile(locate(params["save_to"], playbook_dir), append=bool(self._cursor)) if keep else None
        # A request to a node that has vanished may hang, so it gets a thread that nothing has to wait for.
        self._thread = DaemonThreads(1)
        self._problem: str | None = None
        self._answered = False
        self._news_at = self._status_at = self._deadline = 0.0
        self._is_wanted: Callable[[], bool] = lambda: True

    def run(self, is_wanted: Callable[[], bool] = lambda: True) -> Json:
        self._is_wanted = is_wanted
        self._news_at = self._status_at = time.monotonic()
        self._deadline = self._news_at + self._timeout
        try:
            while not self._engine.progress.complete and self._goes_on():
                if not self._poll():
                    self._wait_for(Future(), self._poll_interval)
        except FleetwardError as error:
            return self._failure("journal_unreadable", Severity.UNKNOWN, str(error))
        finally:
            self._thread.shutdown()
        if self._engine.progress.complete:
            return self._result()
        late = f"Bootstrap did not complete within {format_duration(self._timeout)}."
        if self._problem or not self._answered:
            lost = "The journal was lost" if self._answered else "The journal was never reached"
            return self._failure(
                "node_unreachable", Severity.UNKNOWN, f"{late} {lost}: {self._problem or 'no answer'}."
            )
        return self._failure("watch_timeout", Severity.ERROR, late)

    def _poll(self) -> bool:
        """Take one page. Returns whether to ask again at once."""
        future = self._thread.submit(self._source.fetch, self._cursor)
        if not self._wait_for(future, self._timeout):
            return False
        try:
            page = future.result()
        except UnavailableError as error:
            if not self._problem:
                self._say(f"{'Lost' if self._answered else 'Waiting for'} the journal, and trying again: {error}")
            self._problem = str(error).rstrip(".")
            return False
        if self._problem:
            self._say("Reading the journal again" if self._answered else "Reading the journal")
        self._problem, self._answered = None, True
        self._take(page.records)
        return page.more

    def _take(self, records: list[Json]) -> None:
        new = [record for record in records if record["__CURSOR"] != self._cursor]
        wanted = [record for record in new if self._is_followed(record)]
        if wanted:
            if self._copy:
                self._copy.write(wanted)
            self._engine.feed([entry for record in wanted for entry in entries_of(record)])
            self._news_at = time.monotonic()
        else:
            self._engine.clock.idle(time.monotonic() - self._news_at)
        if new:
            self._cursor = new[-1]["__CURSOR"]

    def _is_followed(self, record: Json) -> bool:
        matches = self._matches.items()
        return not matches or any(field_text(record.get(field)) in values for field, values in matches)

    def _goes_on(self) -> bool:
        return time.monotonic() < self._deadline and self._is_wanted()

    def _wait_for(self, future: Future[Page], seconds: float) -> bool:
        until = time.monotonic() + seconds
        while not future.done() and self._goes_on() and (left := until - time.monotonic()) > 0:
            wait([future], min(left, _TICK))
            if time.monotonic() - self._status_at >= self._status_interval:
                self._status_at = time.monotonic()
                self._say(self._status())
        return future.done()

    def _status(self) -> str:
        if self._problem or not self._answered:
            return f"Still no journal: {self._problem or 'no answer'}"
        engine = self._engine
        parts = [f"Waiting for {awaited(engine)}"]
        if engine.progress.last:
            ago = format_duration(round(engine.clock.now - engine.progress.reached_at))
            parts.append(f"reached {engine.progress.last.name} {ago} ago")
        if found := causes(engine):
            parts.append(f"likeliest cause: {found[0]['id']}")
        return "; ".join([*parts, f"lines read: {engine.read}"])

    def _result(self) -> Json:
        return {**diagnose(self._engine), "cursor": self._cursor, "changed": bool(self._copy and self._copy.changed)}

    def _failure(self, code: str, severity: Severity, message: str) -> Json:
        result = self._result()
        remedy = (
            "Check the node and the way to it. A node that is gone may have been removed after a complete bootstrap, "
            "which openshift-install wait-for bootstrap-complete can tell."
            if code == "node_unreachable"
            else "Put right the cause that is named, or allow a longer timeout, and watch again."
        )
        if not self._answered:
            result |= {"findings": [], "summary": message}
        result["findings"].append(finding(code, severity, message, remedy))
        parts = [message, result["summary"] if self._answered else "", *(c["remedy"] for c in result["causes"][:1])]
        return {**result, "failed": True, "msg": " ".join(filter(None, parts))}


def _source(params: Json, shell: Shell, matches: dict[str, list[str]], playbook_dir: str) -> Source:
    certificates = [params[name] and locate(params[name], playbook_dir) for name in _CERTIFICATES]
    if params["gateway"] is None:
        if any(certificates):
            raise InputError(f"{', '.join(_CERTIFICATES)} are for use with gateway.")
        return Journalctl(shell, matches, params["directory"])
    if params["directory"]:
        raise InputError("directory cannot be used with gateway, which serves the journal that it was started on.")
    return Gateway(params["gateway"].strip(), *(path or None for path in certificates))
