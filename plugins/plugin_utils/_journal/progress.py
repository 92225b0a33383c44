"""How far bootstrap has got, and when."""

from __future__ import annotations

from collections import deque

from ...module_utils._model.data import Json
from .entry import DATED, iso_time
from .matcher import Hit
from .rules import Rule

COMPLETE = "complete"
TIMELINE_ENDS = 250
"""A restart loop can last for days, so the timeline keeps this many items from its start and from its end."""

_MAX_STEPS = 1000
_OUT_OF_ORDER = 60


class Clock:
    """Journal time that never runs backwards, though the node's clock may be set back."""

    def __init__(self) -> None:
        self.now = 0.0
        self.time: float | None = None
        self._logged = 0.0

    def advance(self, time: float) -> float:
        """Move to a line's time, and return how long the log was silent before it."""
        comparable = self.time is not None and (self.time >= DATED) == (time >= DATED)
        step = time - self.time if self.time is not None and comparable else 0
        if not -_OUT_OF_ORDER < step < 0:
            self.time = time
        self.now = self._logged = self._logged + max(step, 0)
        return step

    def idle(self, seconds: float) -> None:
        """A live journal has had nothing new for so long. The next line's own time replaces this estimate."""
        self.now = self._logged + seconds


class Progress:
    def __init__(self) -> None:
        self.attempt = 1
        self.last: Rule | None = None
        self.reached_at = 0.0
        self.moved_at: float | None = None
        """When the last milestone was reached or the last wait ended."""
        self._reached: set[str] = set()
        self._steps: dict[tuple[str, str], int] = {}
        self._start: list[Json] = []
        self._end: deque[Json] = deque(maxlen=TIMELINE_ENDS)

    @property
    def position(self) -> int:
        return self.last.order if self.last else 0

    @property
    def complete(self) -> bool:
        return self.last is not None and self.last.name == COMPLETE

    @property
    def timeline(self) -> list[Json]:
        return [*self._start, *self._end]

    def is_new_step(self, hit: Hit) -> bool:
        """Whether this is a part of the current milestone that no attempt has reached before."""
        return hit.rule.order == self.position and (hit.rule.name, hit.subject[:200]) not in self._steps

    def reach(self, hit: Hit, time: float | None, now: float) -> bool:
        """Record a milestone, unless this attempt is past it already."""
        rule, step = hit.rule, (hit.rule.name, hit.subject[:200])
        if self._restarts(rule):
            self.attempt += 1
            self._reached.clear()
        elif rule.order < self.position or self._steps.get(step) == self.attempt:
            return False
        if step in self._steps or len(self._steps) < _MAX_STEPS:
            self._steps[step] = self.attempt
        self.last, self.reached_at, self.moved_at = rule, now, now
        if rule.name not in self._reached:
            self._reached.add(rule.name)
            items = self._start if len(self._start) < TIMELINE_ENDS else self._end
            items.append({"milestone": rule.name, "time": iso_time(time), "attempt": self.attempt})
        return True

    def _restarts(self, rule: Rule) -> bool:
        if rule.new_attempt == "when_passed":
            return self.position >= rule.order
        return rule.new_attempt == "when_repeated" and rule.name in self._reached
