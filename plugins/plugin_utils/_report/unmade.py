"""Changes that were not made, gathered by their reason."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from ...module_utils._model.change import Outcome
from ...module_utils._model.data import Json
from ...module_utils._text.display import counted

_OUTCOMES = (Outcome.FAILED, Outcome.CONFLICT, Outcome.SKIPPED)


@dataclass(frozen=True, slots=True)
class Unmade:
    outcome: str
    reason: str
    by_cluster: Counter[str]

    @property
    def count(self) -> int:
        return self.by_cluster.total()


def unmade(report: Json, limit: int) -> tuple[list[Unmade], str]:
    """The `limit` commonest reasons, failures first, and words for the rest if there are more."""
    found: dict[tuple[str, str], Counter[str]] = {}
    for name, entry in report["clusters"].items():
        for action in entry["actions"]:
            if action["outcome"] in _OUTCOMES:
                found.setdefault((action["outcome"], action["reason"]), Counter())[name] += 1
    ranked = sorted((Unmade(*key, counts) for key, counts in found.items()), key=lambda item: -item.count)
    shown = sorted(ranked[:limit], key=lambda item: _OUTCOMES.index(Outcome(item.outcome)))
    left = sum(item.count for item in ranked[limit:])
    return shown, f"fleet.html has {counted(left, 'more change')}, with other reasons." if left else ""
