"""Retries that are normal for a while."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from ...module_utils._model.data import Json
from ...module_utils._text.display import counted
from ...module_utils._text.durations import format_duration
from .entry import iso_time
from .matcher import Hit
from .redact import clean
from .rules import Rule

MAX_WAITS = 1000

Line = tuple[float | None, str, str]
Key = tuple[str, str]


@dataclass(slots=True)
class Wait:
    hit: Hit
    line: Line
    since: float | None
    began: float
    raise_at: float
    count: int = 0
    announced: bool = False

    @property
    def rule(self) -> Rule:
        return self.hit.rule

    @property
    def subject(self) -> str:
        return clean(self.hit.subject, 200) or self.rule.label or self.rule.name

    @property
    def key(self) -> Key:
        return self.rule.name, self.hit.subject

    @property
    def title(self) -> str:
        return f"{self.rule.label} {self.subject}".lstrip() if self.hit.subject else self.subject

    @property
    def reason(self) -> str:
        return clean(self.hit.groups.get("reason", ""), 300)

    @property
    def crowd(self) -> tuple[str, ...]:
        """Waits for one and the same thing, such as a namespace, share this."""
        groups = self.hit.groups
        return self.rule.name, groups.get("needs") or groups.get("reason", "")

    def describe(self, opening: str, remark: str) -> str:
        return f"{opening} for {self.title}{remark}{': ' + self.reason if self.reason else ''}"

    def tally(self, now: float) -> str:
        age = f" in {format_duration(now - self.began)}" if now > self.began else ""
        return f"logged {counted(self.count, 'time')}{age}"

    def to_dict(self) -> Json:
        return {"subject": self.subject, "count": self.count, "since": iso_time(self.since), "reason": self.reason}


class Waits:
    def __init__(self, grace: float) -> None:
        self._grace = grace
        self._open: dict[str, dict[str, Wait]] = {}
        self._announced: Counter[tuple[str, ...]] = Counter()

    def all(self) -> list[Wait]:
        return sorted((wait for waits in self._open.values() for wait in waits.values()), key=lambda wait: wait.began)

    def overdue(self, now: float) -> list[Wait]:
        return [wait for wait in self.all() if now - wait.began > self._grace]

    def note(self, hit: Hit, line: Line, now: float) -> Wait:
        """Count a retry. Past the limit, further subjects are counted as one."""
        waits = self._open.setdefault(hit.rule.name, {})
        if hit.subject not in waits and len(waits) >= MAX_WAITS:
            hit = Hit(hit.rule, hit.groups, "(further ones)")
        wait = waits.get(hit.subject)
        if wait is None:
            wait = waits[hit.subject] = Wait(hit, line, line[0], now, self._grace)
        if hit.groups.get("reason") or not wait.hit.groups.get("reason"):
            wait.hit, wait.line = hit, line
        wait.count += 1
        return wait

    def has_room(self, wait: Wait, level: float) -> bool:
        """Whether to print this wait at this level of concern, or leave that to others in its crowd."""
        if not wait.rule.crowd:
            return True
        if len(self._announced) > MAX_WAITS:
            self._announced.clear()
        key = (*wait.crowd, str(level))
        self._announced[key] += 1
        return self._announced[key] <= wait.rule.crowd

    def holds(self, name: str, subject: str) -> bool:
        waits = self._open.get(name)
        return bool(waits and (not subject or subject in waits))

    def resolve_if(self, is_over: Callable[[Rule], bool]) -> list[Wait]:
        """End the waits of each name whose rule says so."""
        over = [name for name, waits in self._open.items() if waits and is_over(next(iter(waits.values())).rule)]
        return [wait for name in over for wait in self._open.pop(name).values()]

    def resolve(self, name: str, subject: str) -> list[Wait]:
        """With no subject, every wait of that name is over."""
        waits = self._open.get(name)
        if not waits:
            return []
        if subject:
            return [waits.pop(subject)] if subject in waits else []
        return list(self._open.pop(name).values())
