"""From every cluster's fresh audit to one plan for the fleet. Each limit is checked here, before the first write."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ...module_utils._engine.guards import guard, is_frozen
from ...module_utils._model.change import Change, count_planned, withhold
from ...module_utils._model.data import Json, dig
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted
from .._results.entries import note
from .candidate import Candidate
from .settings import Settings


@dataclass(slots=True)
class ClusterPlan:
    """What is to happen to one host."""

    cluster_id: str | None
    changes: list[Change]
    degraded: list[str] | None = None
    """The operators that were degraded before any write."""
    notes: list[Json] = field(default_factory=list)
    duplicate: bool = False
    refused: bool = False

    @property
    def planned(self) -> int:
        return count_planned(self.changes)

    def skip(self, *notes: Json) -> None:
        self.changes = withhold(self.changes, notes[0]["message"])
        self.notes += notes

    def to_dict(self) -> Json:
        return {
            "cluster_id": self.cluster_id,
            "actions": [change.to_dict() for change in self.changes],
            "degraded": self.degraded,
            "notes": self.notes,
            "duplicate": self.duplicate,
            "refused": self.refused,
        }


def shared_freezes(hosts: Mapping[str, tuple[str | None, object]]) -> dict[str, object]:
    """A freeze is on the cluster, whichever host reaches it. `hosts` gives each one's cluster id and own freeze."""
    by_id = {cluster_id: frozen for cluster_id, frozen in hosts.values() if cluster_id and is_frozen(frozen)}
    return {host: by_id.get(cluster_id or "", frozen) for host, (cluster_id, frozen) in hosts.items()}


def plan_fleet(
    candidates: Mapping[str, Candidate], settings: Settings
) -> tuple[dict[str, ClusterPlan], list[list[str]]]:
    """Each host's plan, and the waves of those that have something to change."""
    freezes = shared_freezes({host: (each.identity.id, each.rules.frozen) for host, each in candidates.items()})
    owners: dict[str, str] = {}
    plans = {}
    for host, candidate in candidates.items():
        cluster_id = candidate.identity.id
        if candidate.is_broken:
            reason = "A task failed on this cluster, so nothing was changed."
            plans[host] = ClusterPlan(cluster_id, withhold(candidate.changes, reason))
        elif cluster_id and owners.setdefault(cluster_id, host) != host:
            reason = f"This cluster is remediated as {owners[cluster_id]}."
            plans[host] = ClusterPlan(cluster_id, withhold(candidate.changes, reason), duplicate=True)
        else:
            plans[host] = _guarded(candidate, freezes[host])

    named = () if isinstance(settings.canary, int) else settings.canary
    if broken := [host for host in named if host in candidates and candidates[host].is_broken]:
        message = f"Nothing was written: the canary {broken[0]} could not be checked."
        _refuse([plan for plan in plans.values() if plan.planned], message, "Put that right, or name another canary.")
    total, limit = sum(plan.planned for plan in plans.values()), settings.fleet_max_changes
    if total > limit:
        message = (
            f"Nothing was written: the fleet's {counted(total, 'change')} exceed fleetward_fleet_max_changes, {limit}."
        )
        _refuse([plan for plan in plans.values() if plan.planned], message, "Review the plan, then raise the limit.")
    return plans, settings.cut([host for host, plan in plans.items() if plan.planned])


def refuse_fleet(candidates: Mapping[str, Candidate], message: str) -> dict[str, ClusterPlan]:
    """The plans of a run whose settings or approved plan cannot be used."""
    plans = {host: ClusterPlan(candidate.identity.id, candidate.changes) for host, candidate in candidates.items()}
    _refuse(plans.values(), message, "Put that right and run again. Nothing was written.")
    return plans


def _refuse(plans: Iterable[ClusterPlan], message: str, remedy: str) -> None:
    for plan in plans:
        plan.skip(note("run_refused", Severity.UNKNOWN, message, remedy))
        plan.refused = True


def _guarded(candidate: Candidate, frozen: object) -> ClusterPlan:
    guarded = guard(candidate.changes, candidate.identity, replace(candidate.rules, frozen=frozen), candidate.explain)
    changes = [*guarded.changes, *candidate.approved_in_vain]
    plan = ClusterPlan(candidate.identity.id, changes, dig(candidate.result, "health", "degraded"))
    if guarded.obstacle:
        plan.notes.append(guarded.obstacle.to_dict())
    elif plan.planned and plan.degraded is None:
        # A wave is judged by which operators it leaves degraded, so that must be known beforehand.
        message = "Nothing was changed: the health of the cluster's operators cannot be read."
        remedy = "Put right what the other findings name, and run again."
        causes = dig(candidate.result, "health", "findings") or ()
        plan.skip(note("health_unknown", Severity.UNKNOWN, message, remedy), *causes)
    return plan
