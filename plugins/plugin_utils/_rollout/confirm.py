"""After a wave: what was done to each cluster, whether it held, and whether to go on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...module_utils._model.changes import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted, one_line
from .._entries import findings_of, has_failed, note

_LOOK = "Look at the cluster before going on. The undo playbook puts labels back."


@dataclass(frozen=True, slots=True)
class Readings:
    """The roles' results by check, and cluster_info's."""

    results: Mapping[str, Json]
    health: Json


def merged_actions(planned: Sequence[Json], written: Mapping[str, Json]) -> list[Json]:
    """The writers' outcomes, and the plan's own reasons for what it withheld from them."""

    def key(action: Json) -> tuple[str, ...]:
        return action["verb"], action["resource"]["namespace"], action["resource"]["name"]

    done = {key(action): action for result in written.values() for action in result.get("actions") or ()}
    untried = {"outcome": Outcome.SKIPPED.value, "reason": "It was not tried, since the task failed."}
    merged = []
    for action in planned:
        outcome = done.pop(key(action), None)
        withheld = action["outcome"] != Outcome.PLANNED and (outcome is None or outcome["outcome"] == Outcome.SKIPPED)
        merged.append(action if withheld else outcome or {**action, **untried})
    return [*merged, *done.values()]


def problems(turn: Json, written: Mapping[str, Json], before: Json, after: Readings | None) -> list[Json]:
    """A finding for each way in which a cluster's remediation failed. `after` is None in check mode."""
    found = [
        finding
        for check, result in written.items()
        for finding in findings_of(check, result)
        if finding["severity"] == Severity.UNKNOWN and (has_failed(result) or _withheld_everything(result))
    ]
    seen = [result["cluster"]["id"] for result in written.values() if (result.get("cluster") or {}).get("id")]
    if any(cluster_id != turn["cluster_id"] for cluster_id in seen):
        found.append(note("cluster_changed", Severity.UNKNOWN, "This host now reaches another cluster.", _LOOK))
    if after:
        found += (note(code, Severity.UNKNOWN, message, _LOOK) for code, message in _doubts(written, before, after))
    return found


def _withheld_everything(result: Json) -> bool:
    actions = result.get("actions") or ()
    return bool(actions) and all(action["outcome"] == Outcome.SKIPPED for action in actions)


def _doubts(written: Mapping[str, Json], before: Json, after: Readings) -> Iterator[tuple[str, str]]:
    for check, result in written.items():
        applied = [action for action in result.get("actions") or () if action["outcome"] == Outcome.APPLIED]
        reread = after.results.get(check, {})
        unknown = (finding for finding in findings_of(check, reread) if finding["severity"] == Severity.UNKNOWN)
        if applied and any(finding not in (result.get("findings") or ()) for finding in unknown):
            yield "unconfirmed", f"The changes of {check} cannot be confirmed, since reading again failed."
        needed = {action["resource"]["uid"]: action for action in reread.get("actions") or ()}
        if undone := [action for action in applied if _needed_again(action, needed.get(action["resource"]["uid"]))]:
            name = undone[0]["resource"]["name"]
            yield "change_reverted", f"{counted(len(undone), 'change')} did not hold, such as the one to {name}."
    if after.health.get("degraded") is None:
        yield "unconfirmed", "The operators' health cannot be read after the remediation."
    elif degraded := sorted(set(after.health["degraded"]) - set(before["degraded"])):
        yield "became_degraded", f"An operator became degraded during the remediation: {one_line('; '.join(degraded))}."


def _needed_again(applied: Json, needed: Json | None) -> bool:
    return needed is not None and ("labels" not in applied or bool(applied["labels"].keys() & needed["labels"].keys()))


def reason_to_halt(failed: Sequence[str], max_failures: int, *, is_canary: bool, proven: bool) -> str | None:
    """`failed` names every cluster that has failed so far, and `proven` is whether this wave made any change."""
    names = one_line(", ".join(failed), 200)
    if failed and is_canary:
        return f"The run stopped before this cluster, since the canary failed: {names}."
    if is_canary and not proven:
        return "The run stopped before this cluster, since the canary took no change and so proved nothing."
    if len(failed) > max_failures:
        return f"The run stopped before this cluster, past fleetward_max_failures ({max_failures}): {names} failed."
    return None
