"""Findings of one kind, gathered from the whole fleet."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted
from . import words
from .words import described as described

SEVERITY_ORDER = (Severity.UNKNOWN, Severity.ERROR, Severity.WARNING, Severity.INFO)

Item = tuple[str, Json]
"""A cluster's name and one of its findings."""


@dataclass(slots=True)
class Group:
    severity: str
    check: str
    code: str
    by_cluster: dict[str, list[Json]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return f"{words.check_title(self.check)}: {words.spaced(self.code)}"

    @property
    def count(self) -> int:
        return sum(map(len, self.by_cluster.values()))

    @property
    def extent(self) -> str:
        return f"{counted(self.count, 'finding')} on {counted(len(self.by_cluster), 'cluster')}"

    @property
    def only_remedy(self) -> str | None:
        remedies = {finding["remedy"] for _, finding in self.items()}
        return remedies.pop() if len(remedies) == 1 else None

    @property
    def names_objects(self) -> bool:
        return any(
            finding["resource"].get("name") or finding["resource"].get("namespace") for _, finding in self.items()
        )

    def sample(self, limit: int, each: int) -> dict[str, list[Item]]:
        """Findings by remedy: `limit` in all and `each` for a cluster, with as many remedies and clusters as fit."""
        seen: dict[tuple[str, str], int] = {}
        remedies: set[str] = set()
        ranked = []
        for position, (name, finding) in enumerate(self.items()):
            remedy = finding["remedy"]
            seen[name, remedy] = seen.get((name, remedy), 0) + 1
            ranked.append((seen[name, remedy] if remedy in remedies else 0, position, name, finding))
            remedies.add(remedy)
        chosen: dict[str, list[Item]] = {}
        best = sorted(item for item in ranked if item[0] <= each)[:limit]
        for _, _, name, finding in sorted(best, key=lambda item: item[1]):
            chosen.setdefault(finding["remedy"], []).append((name, finding))
        return chosen

    def items(self) -> list[Item]:
        """New findings first."""
        found = ((name, finding) for name, findings in self.by_cluster.items() for finding in findings)
        return sorted(found, key=lambda item: not item[1].get("new"))


def groups(report: Json, key: str = "findings") -> list[Group]:
    """Worst first. Within a severity the order is that of the findings, which keeps a root cause above its symptoms."""
    found: dict[tuple[str, str, str], Group] = {}
    for name, entry in report["clusters"].items():
        for finding in distinct(entry.get(key, ())):
            kind = (finding["severity"], finding["check"], finding["code"])
            if kind not in found:
                found[kind] = Group(*kind)
            found[kind].by_cluster.setdefault(name, []).append(finding)
    return sorted(found.values(), key=lambda group: SEVERITY_ORDER.index(Severity(group.severity)))


def distinct(findings: list[Json]) -> list[Json]:
    """A cluster that is down fails every check with the same sentence, which a reader needs only once."""
    kept: dict[object, Json] = {}
    for position, finding in enumerate(findings):
        shared = finding["severity"] == Severity.UNKNOWN
        key = (finding["code"], finding["message"], words.resource_name(finding["resource"])) if shared else position
        repeated = key in kept and kept[key]["check"] != finding["check"]
        kept[key] = {**finding, "check": "cluster"} if repeated else finding
    return list(kept.values())
