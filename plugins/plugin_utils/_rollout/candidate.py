"""One inventory host, as its fresh audit and its variables describe it to the fleet's plan."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ...module_utils._engine.approval import Approval
from ...module_utils._engine.guards import Limit, Rules
from ...module_utils._model.change import Change
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Resource
from ...module_utils._model.identity import Identity
from .._config.guards import OWN_PREFIXES, SHARED
from .._results.entries import has_failed
from .._results.hosts import GUARDS


@dataclass(frozen=True)
class Candidate:
    result: Json
    """Of check_info. It is empty when no check ran."""
    task_failed: bool = False
    rules: Rules = field(default_factory=Rules)
    shared_approval: Approval | None = None

    @classmethod
    def of(cls, result: Json, task_failed: bool, load_approval: Callable[[object, object], Approval]) -> Candidate:
        if GUARDS not in result:
            return cls(result, task_failed)
        guards = result[GUARDS]
        limits = [Limit(f"{SHARED}_max_changes", guards[SHARED]["max_changes"])]
        limits += [Limit(f"{check}_max_changes", guards[check]["max_changes"], check) for check in OWN_PREFIXES]
        by_prefix = {
            prefix: load_approval(options["approved"], options["approved_max_age"])
            for prefix, options in guards.items()
            if options["approved"] is not None
        }
        approvals = {}
        for check in _fixes_of(result):
            if approval := by_prefix.get(check if check in OWN_PREFIXES else SHARED):
                approvals[check] = approval
        return cls(result, task_failed, Rules(guards[SHARED]["frozen"], limits, approvals), by_prefix.get(SHARED))

    @property
    def is_broken(self) -> bool:
        return self.task_failed or (bool(self.result) and has_failed(self.result))

    @cached_property
    def identity(self) -> Identity:
        return Identity.from_dict(self.result.get("cluster") or {})

    @property
    def changes(self) -> list[Change]:
        return [Change.from_dict(action) for action in self.result.get("actions") or ()]

    @property
    def approved_in_vain(self) -> list[Change]:
        approval = self.shared_approval
        return approval.outside(_fixes_of(self.result), self.identity.id) if approval and self.identity.id else []

    def explain(self, change: Change) -> str | None:
        return self._reasons.get((change.check, change.resource))

    @cached_property
    def _reasons(self) -> dict[tuple[str, Resource], str]:
        reasons = {}
        for check, own in self.result["checks"].items():
            for item in own.get("reasons") or ():
                reasons[check, Resource.from_dict(item)] = item["reason"]
        return reasons


def _fixes_of(result: Json) -> list[str]:
    return [check for check, own in (result.get("checks") or {}).items() if own["fixes"]]
