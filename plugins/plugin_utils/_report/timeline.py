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


def installs(report: Json) -> dict[str, Json]:
    """Each diagnosis by its host. Those that fail come first."""
    found = {name: entry["bootstrap"] for name, entry in report["clusters"].items() if entry.get("bootstrap")}
    return dict(
        sorted(found.items(), key=lambda item: (item[1]["status"] != "failing", item[1]["status"] == "complete"))
    )


def steps(bootstrap: Json) -> list[Step]:
    """A bootstrap that restarts for hours keeps its first and last milestones, and a count of the rest."""
    items = bootstrap.get("timeline") or []
    times = [moment(item.get("time")) for item in items]
    known = [time for time in times if time]
    span = (max(known) - min(known)).total_seconds() or 1 if known else 1
    origin = min(known, default=None)
    folded = max(len(items) - _FIRST - _LAST, 0)
    found = []
    following: datetime | None = None
    for index in reversed(range(len(items))):
        item, time = items[index], times[index]
        seconds = (following - time).total_seconds() if time and following and following >= time else None
        following = time or following
        if not _FIRST <= index < _FIRST + folded:
            step = Step(
                milestone=words.spaced(item["milestone"]),
                attempt=item.get("attempt"),
                time=time.strftime("%H:%M:%S") if time else "",
                took="" if seconds is None else _duration(seconds),
                start=round(100 * (time - origin).total_seconds() / span, 2) if time and origin else None,
                width=round(100 * (seconds or 0) / span, 2),
                folded_before=folded if index == _FIRST + folded else 0,
            )
            found.append(step)
    return found[::-1]


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {rest:02}s" if minutes else f"{rest}s"
