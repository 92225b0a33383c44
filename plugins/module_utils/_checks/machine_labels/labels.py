"""Label selectors, and whether a change of labels moves a Machine into or out of one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..._model.data import Json
from ..._model.operations import Labels


def with_changes(labels: Mapping[str, str], changes: Labels) -> dict[str, str]:
    return {key: value for key, value in {**labels, **changes}.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Requirement:
    key: str
    operator: str
    values: tuple[str, ...]

    def holds(self, labels: Mapping[str, str]) -> bool | None:
        """None for an operator that Kubernetes did not have when this was written."""
        present, listed = self.key in labels, labels.get(self.key) in self.values
        return {"In": listed, "NotIn": not listed, "Exists": present, "DoesNotExist": not present}.get(self.operator)


@dataclass(frozen=True, slots=True)
class Selector:
    """The selector of a MachineSet, a ControlPlaneMachineSet or a MachineHealthCheck."""

    owner: str
    requirements: tuple[Requirement, ...]

    @classmethod
    def of(cls, kind: str, owner: Json) -> Selector:
        selector = (owner.get("spec") or {}).get("selector") or {}
        exact = (Requirement(key, "In", (value,)) for key, value in (selector.get("matchLabels") or {}).items())
        others = (
            Requirement(item["key"], item["operator"], tuple(item.get("values") or ()))
            for item in selector.get("matchExpressions") or ()
        )
        return cls(f"{kind} {owner['metadata']['name']}", (*exact, *others))

    def matches(self, labels: Mapping[str, str]) -> bool:
        return all(requirement.holds(labels) is not False for requirement in self.requirements)


def selector_move(selectors: Iterable[Selector], labels: Mapping[str, str], changes: Labels) -> str | None:
    """How `changes` would move a Machine, as in `out of MachineSet a`. Its owner may then delete the Machine."""
    after = with_changes(labels, changes)
    for selector in selectors:
        touched = [requirement for requirement in selector.requirements if requirement.key in changes]
        if any(requirement.holds(labels) is None for requirement in touched):
            return f"into or out of {selector.owner}"
        if touched and selector.matches(labels) != selector.matches(after):
            return f"{'into' if selector.matches(after) else 'out of'} {selector.owner}"
    return None
