"""Faults that the log shows: when a suspicion becomes a cause, what disproves it, and which comes first."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ...module_utils._model.data import Json
from .redact import clean, quote
from .rules import GRACE_PERIOD, Rule
from .waits import Key, Line

MAX_SUSPECTS = 200
MAX_EVIDENCE = 8
NAMED = 4

# These log a fault again and again for as long as it lasts, so one that they stop logging is over.
_DAEMON = re.compile(r"(?:^|/)(?:hyperkube|kubelet|kubenswrapper|crio|approve-csr)(?:\.sh|\.service)?$")
_DAEMON_FADES = 900


@dataclass(slots=True)
class Suspect:
    rule: Rule
    subject: str
    first: float
    last: float = 0
    count: int = 0
    stands: bool = False
    cleared_at: int = 0
    """The order of the first milestone that disproves it."""
    stage: int = 0
    fades: float = 0
    wait: Key | None = None
    """The retry whose line gave it away."""
    evidence: list[Line] = field(default_factory=list)

    def faded(self, now: float) -> bool:
        return 0 < self.fades < now - self.last


class Causes:
    def __init__(self, grace: float) -> None:
        self._grace = grace
        self._suspects: dict[Key, Suspect] = {}
        self.ever_suspected: set[str] = set()
        self._ridden: set[Key] = set()
        """The retries that have given a suspect away, so that all the others cost no search."""

    def note(self, rule: Rule, subject: str, lines: list[Line], now: float, count: int = 0) -> Suspect:
        """Count a sighting. `count` is the log's own count of them, where it keeps one."""
        if (rule.name, subject) not in self._suspects and len(self._suspects) >= MAX_SUSPECTS:
            subject = ""
        suspect = self._suspects.get((rule.name, subject))
        if suspect is None or suspect.faded(now):
            suspect = self._suspects[rule.name, subject] = Suspect(rule, subject, now)
        self.ever_suspected.add(rule.name)
        suspect.last, suspect.count = now, max(suspect.count + (not count), count)
        fades = rule.fades or (_DAEMON_FADES if _DAEMON.search(lines[-1][1]) else 0)
        suspect.fades = fades if suspect.fades or not suspect.evidence else 0
        if len(lines) > 1:
            suspect.evidence = lines
        else:
            suspect.evidence[MAX_EVIDENCE - 1 if count else 1 :] = lines
        lasting = self._grace if rule.lasting == GRACE_PERIOD else rule.lasting
        if suspect.count >= rule.times and now - suspect.first >= lasting:
            suspect.rule = suspect.rule if suspect.stands and suspect.rule.rank < rule.rank else rule
            suspect.stands = True
        if rule.gives_up:
            self._confirm(now)
        return suspect

    def tie(self, suspect: Suspect, wait: Key) -> None:
        if len(self._ridden) > 10 * MAX_SUSPECTS:
            self._ridden = {each.wait for each in self._suspects.values() if each.wait}
        suspect.wait = wait
        self._ridden.add(wait)

    def supersede(self, wait: Key) -> None:
        """A retry now fails for another reason, so a mere suspicion about it is over."""
        if wait in self._ridden:
            self.clear(lambda suspect: suspect.wait == wait and not suspect.stands)

    def resolve(self, name: str, subject: str, waits: Iterable[Key]) -> list[str]:
        """Clear the cause of that name, and whatever these finished retries had given away."""
        over = self._ridden.intersection(waits)
        if not over and name not in self.ever_suspected:
            return []
        self._ridden -= over
        return self.clear(lambda each: each.wait in over or (each.rule.name == name and subject in ("", each.subject)))

    def pass_milestone(self, order: int, is_new_step: bool) -> list[str]:
        """Within one milestone, a step that no attempt has reached before is progress too."""
        return self.clear(
            lambda each: each.cleared_at <= order or (is_new_step and each.stage == order == each.cleared_at - 1)
        )

    def _confirm(self, now: float) -> None:
        """Bootstrap gave up waiting, so what only needed more time to count has had it."""
        for suspect in self._suspects.values():
            if suspect.rule.lasting and not suspect.fades:
                suspect.stands = True

    def clear(self, disproved: Callable[[Suspect], bool]) -> list[str]:
        """Forget some suspects, and return the ids of the causes that no longer stand."""
        gone = [self._suspects.pop(key) for key, suspect in list(self._suspects.items()) if disproved(suspect)]
        ids = {suspect.rule.name for suspect in gone if suspect.stands}
        return sorted(ids - {suspect.rule.name for suspect in self._suspects.values() if suspect.stands}) if ids else []

    def standing(self, now: float) -> list[Suspect]:
        return [suspect for suspect in self._suspects.values() if suspect.stands and not suspect.faded(now)]


def listed(names: Iterable[str], limit: int = NAMED) -> str:
    unique = list(dict.fromkeys(filter(None, names)))
    return ", ".join(unique[:limit]) + (f" and {len(unique) - limit} more" if len(unique) > limit else "")


def ranked(suspects: Iterable[Suspect]) -> list[Json]:
    """One cause for each id, roots before symptoms."""
    by_id: dict[str, list[Suspect]] = {}
    for suspect in sorted(suspects, key=lambda suspect: (suspect.rule.rank, -suspect.last)):
        by_id.setdefault(suspect.rule.name, []).append(suspect)
    return [_cause(group) for group in by_id.values()]


def _cause(group: list[Suspect]) -> Json:
    rule = group[0].rule
    subjects = listed(clean(suspect.subject, 200) for suspect in group if suspect.rule.summary == rule.summary)
    # By text, so that a line which only repeats with another time is quoted once.
    lines = {line[2]: line for suspect in group for line in suspect.evidence}
    return {
        "id": rule.name,
        "summary": f"{rule.summary.rstrip('.')}{': ' + subjects if subjects else ''}.",
        "remedy": rule.remedy,
        "evidence": [quote(*line) for line in list(lines.values())[:MAX_EVIDENCE]],
        "count": sum(suspect.count for suspect in group),
    }
