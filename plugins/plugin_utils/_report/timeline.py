"""The installs of a report, and their milestones laid out for drawing."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from ...module_utils._model.data import Json
from . import words
from .document import moment

_FIRST, _LAST = 15, 30


@dataclass(frozen=True, slots=True)
class Step:
    milestone: str
    attempt: object
    time: str
    took: str
    """Until the next milestone that has a time."""
    start: float | None
    width: float
    """`start` and `width` are percentages of the whole. A milestone with no time has no start."""
    folded_before: int = 0
    """How many milestones are left out just before this one."""


def installs(report: Json) -> dict[str, Json]:
    """Each diagnosis by its host. Those that fail come first."""
    found = {name: entry["bootstrap"] for name, entry in report["clusters"].items() if entry.get("bootstrap")}

    def rank(host: str) -> tuple[bool, bool]:
        status = found[host]["status"]
        return status != "failing", status == "complete"

    return {host: found[host] for host in sorted(found, key=rank)}


def steps(bootstrap: Json) -> list[Step]:
    """A bootstrap that restarts for hours keeps its first and last milestones, and a count of the rest."""
    items = bootstrap.get("timeline") or []
    times = [moment(item.get("time")) for item in items]
    known = [time for time in times if time]
    origin = min(known, default=None)
    span = (max(known) - origin).total_seconds() if origin else 0
    folded = range(_FIRST, len(items) - _LAST)

    def percent(seconds: float) -> float:
        return round(100 * seconds / (span or 1), 2)

    found = []
    for index, (item, time, seconds) in enumerate(zip(items, times, _seconds_to_the_next(times), strict=True)):
        if index in folded:
            continue
        step = Step(
            milestone=words.spaced(item["milestone"]),
            attempt=item.get("attempt"),
            time=time.strftime("%H:%M:%S") if time else "",
            took="" if seconds is None else _duration(seconds),
            start=percent((time - origin).total_seconds()) if time and origin else None,
            width=percent(seconds or 0),
            folded_before=len(folded) if index == folded.stop else 0,
        )
        found.append(step)
    return found


def _seconds_to_the_next(times: list[datetime | None]) -> list[float | None]:
    """From each time to the next that is known. None where either is missing, or the clock went back."""
    seconds: list[float | None] = []
    following = None
    for time in reversed(times):
        if time and following and following >= time:
            seconds.append((following - time).total_seconds())
        else:
            seconds.append(None)
        following = time or following
    return seconds[::-1]


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {rest:02}s" if minutes else f"{rest}s"
