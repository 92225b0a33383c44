"""A change to one object, from the moment it is planned until its outcome is known."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from .data import Json
from .findings import Resource

Labels = Mapping[str, str | None]
"""Label values by key. None stands for a label that is absent."""


class Verb(StrEnum):
    LABEL = "label"
    DELETE = "delete"


class Outcome(StrEnum):
    PLANNED = "planned"
    APPLIED = "applied"
    GONE = "gone"
    CONFLICT = "conflict"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Action:
    verb: Verb
    resource: Resource
    uid: str
    reason: str
    resource_version: str = ""
    labels: Labels = field(default_factory=dict)
    previous: Labels = field(default_factory=dict)
    outcome: Outcome = Outcome.PLANNED
    backup: str | None = None

    @classmethod
    def from_dict(cls, data: Json) -> Action:
        """The reverse of `to_dict`. Raises KeyError, TypeError or ValueError for anything else."""
        resource = data["resource"]
        return cls(
            verb=Verb(data["verb"]),
            resource=Resource(str(resource["kind"]), str(resource["namespace"]), str(resource["name"])),
            uid=str(resource["uid"]),
            reason=str(data.get("reason", "")),
            labels=dict(data.get("labels", {})),
            previous=dict(data.get("previous", {})),
            outcome=Outcome(data.get("outcome", Outcome.PLANNED)),
        )

    @property
    def is_planned(self) -> bool:
        return self.outcome is Outcome.PLANNED

    def ended(self, outcome: Outcome, reason: str | None = None) -> Action:
        return replace(self, outcome=outcome, reason=reason or self.reason)

    def backed_up(self, path: str | None) -> Action:
        return replace(self, backup=path)

    def to_dict(self) -> Json:
        result: Json = {
            "verb": self.verb.value,
            "resource": {**self.resource.to_dict(), "uid": self.uid},
            "reason": self.reason,
            "outcome": self.outcome.value,
        }
        if self.verb is Verb.LABEL:
            result.update(labels=dict(self.labels), previous=dict(self.previous))
        if self.backup:
            result["backup"] = self.backup
        return result


def skip_planned(actions: Iterable[Action], reason: str) -> list[Action]:
    return [action.ended(Outcome.SKIPPED, reason) if action.is_planned else action for action in actions]
