"""From every cluster's fresh audit to one plan for the fleet. Each limit is checked here, before the first write."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...module_utils._engine.approval import Approval, restrict
from ...module_utils._engine.remediation import hold
from ...module_utils._model.changes import Action, Verb, skip_planned
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Resource, Severity
from ...module_utils._text.display import counted
from .._entries import findings_of, has_failed, note
from .settings import Settings

WRITERS = {"machine_labels": Verb.LABEL, "installer_pods": Verb.DELETE}
"""The roles that can remediate, and the verb of each one's actions."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """One inventory host, as its audit and its variables describe it."""

    results: Mapping[str, Json]
    health: Json | None = None
    failed: bool = False
    frozen: object = False
    limits: Mapping[str, int] = field(default_factory=dict)
    """The most changes allowed, by the prefix of the variable that says so: `fleetward` or a role's name."""
    approvals: Mapping[str, Approval] = field(default_factory=dict)
    reasons: Mapping[Resource, str] = field(default_factory=dict)

    @property
    def is_broken(self) -> bool:
        return self.failed or any(map(has_failed, self.results.values()))

    @property
    def cluster(self) -> Json:
        return next((result["cluster"] for result in self.results.values() if result.get("cluster")), {})


@dataclass(slots=True)
class Turn:
    """What is to happen to one host."""

    cluster_id: str | None
    actions: list[Action]
    notes: list[Json] = field(default_factory=list)
    duplicate: bool = False
    refused: bool = False

    @property
    def changes(self) -> int:
        return sum(action.is_planned for action in self.actions)

    def skip(self, *notes: Json) -> None:
        self.actions = skip_planned(self.actions, notes[0]["message"])
        self.notes += notes

    def to_dict(self) -> Json:
        actions = [action.to_dict() for action in self.actions]
        flags = {"duplicate": self.duplicate, "refused": self.refused}
        return {"cluster_id": self.cluster_id, "actions": actions, "notes": self.notes, **flags}


def shared_freezes(hosts: Mapping[str, tuple[str | None, object]]) -> dict[str, object]:
    """A freeze is on the cluster, whichever host reaches it. `hosts` gives each one's cluster id and own freeze."""
    by_id = {cluster_id: frozen for cluster_id, frozen in hosts.values() if cluster_id and hold(frozen, False)}
    return {host: by_id.get(cluster_id or "", frozen) for host, (cluster_id, frozen) in hosts.items()}


def plan_fleet(candidates: Mapping[str, Candidate], settings: Settings) -> tuple[dict[str, Turn], list[list[str]]]:
    """Each host's turn, and the waves of those that have something to change."""
    freezes = shared_freezes({host: (each.cluster.get("id"), each.frozen) for host, each in candidates.items()})
    owners: dict[str, str] = {}
    turns = {}
    for host, candidate in candidates.items():
        turn = turns[host] = _approved_turn(candidate)
        if candidate.is_broken:
            turn.actions = skip_planned(turn.actions, "A task failed on this cluster, so nothing was changed.")
        elif turn.cluster_id and owners.setdefault(turn.cluster_id, host) != host:
            turn.actions = skip_planned(turn.actions, f"This cluster is remediated as {owners[turn.cluster_id]}.")
            turn.duplicate = True
        elif turn.changes and (obstacles := _obstacles(candidate, turn, freezes[host])):
            turn.skip(*obstacles)

    named = () if isinstance(settings.canary, int) else settings.canary
    if broken := [host for host in named if host in candidates and candidates[host].is_broken]:
        message = f"Nothing was written: the canary {broken[0]} could not be checked."
        _refuse([turn for turn in turns.values() if turn.changes], message, "Put that right, or name another canary.")
    total = sum(turn.changes for turn in turns.values())
    if total > settings.fleet_max_changes:
        limit = settings.fleet_max_changes
        message = (
            f"Nothing was written: the fleet's {counted(total, 'change')} exceed fleetward_fleet_max_changes, {limit}."
        )
        _refuse([turn for turn in turns.values() if turn.changes], message, "Review the plan, then raise the limit.")
    return turns, settings.cut([host for host, turn in turns.items() if turn.changes])


def refuse_fleet(results: Mapping[str, Mapping[str, Json]], message: str) -> dict[str, Turn]:
    """The turns of a run whose settings or approved plan cannot be used."""
    turns = {host: _approved_turn(Candidate(found)) for host, found in results.items()}
    _refuse(list(turns.values()), message, "Put that right and run again. Nothing was written.")
    return turns


def _refuse(turns: Sequence[Turn], message: str, remedy: str) -> None:
    for turn in turns:
        turn.skip(note("run_refused", Severity.UNKNOWN, message, remedy))
        turn.refused = True


def _approved_turn(candidate: Candidate) -> Turn:
    turn = Turn(candidate.cluster.get("id"), [])
    for check, verb in WRITERS.items():
        result = candidate.results.get(check, {})
        actions = [Action.from_dict(action) for action in result.get("actions") or ()]
        if result and not has_failed(result) and (approval := candidate.approvals.get(check)):
            actions = restrict(actions, approval.actions_for(turn.cluster_id, verb), candidate.reasons.get)
        turn.actions += actions
    return turn


def _obstacles(candidate: Candidate, turn: Turn, frozen: object) -> list[Json]:
    if held := hold(frozen, candidate.cluster.get("upgrading")):
        return [held.to_dict()]
    health = candidate.health or {}
    if health.get("degraded") is None or not turn.cluster_id:
        message = "Nothing was changed: the cluster's id or its operators' health cannot be read."
        remedy = "Put right what the other findings name, and run again."
        return [note("health_unknown", Severity.UNKNOWN, message, remedy), *findings_of("cluster", health)]
    for prefix, limit in candidate.limits.items():
        count = sum(action.is_planned and WRITERS.get(prefix, action.verb) is action.verb for action in turn.actions)
        if count > limit:
            message = f"Nothing was changed: {counted(count, 'change')} exceed {prefix}_max_changes, {limit}."
            return [note("too_many_changes", Severity.UNKNOWN, message, "Review the plan, then raise the limit.")]
    return []
