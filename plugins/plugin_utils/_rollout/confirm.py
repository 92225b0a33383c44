"""After a wave: what was done to each cluster, whether it held, and whether to go on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...module_utils._engine.record import Progress
from ...module_utils._model.change import Change, Outcome
from ...module_utils._model.data import Json, dig
from ...module_utils._model.findings import CLUSTER, Severity
from ...module_utils._text.display import counted, one_line
from .._results.entries import findings_of, has_failed, note

_LOOK = "Look at the cluster before going on. The undo playbook takes back labels and patches."


def merged_actions(planned: Sequence[Json], written: Json) -> list[Json]:
    """The writer's outcomes, and the plan's own reasons for what it withheld from the writer."""

    def key(action: Json) -> tuple[str | None, ...]:
        return action["check"], *(action["resource"][part] for part in ("kind", "namespace", "name"))

    done = {key(action): action for action in written.get("actions") or ()}
    untried = {"outcome": Outcome.SKIPPED.value, "reason": "It was not tried, since the task failed."}
    merged = []
    for action in planned:
        outcome = done.pop(key(action), None)
        withheld = action["outcome"] != Outcome.PLANNED and (outcome is None or outcome["outcome"] == Outcome.SKIPPED)
        merged.append(action if withheld else outcome or {**action, **untried})
    return [*merged, *done.values()]


def problems(plan: Json, written: Json, read_again: Json | None) -> list[Json]:
    """A finding for each way in which a cluster's remediation failed. `read_again` is None in check mode."""
    changes = [Change.from_dict(action) for action in written.get("actions") or ()]
    fruitless = {change.check for change in changes}
    fruitless -= {change.check for change in changes if change.outcome is not Outcome.SKIPPED}
    found = []
    for finding in _unknowns(written):
        if has_failed(written) or finding["check"] in fruitless or (fruitless and finding["check"] == CLUSTER):
            found.append(finding)
    if dig(written, "cluster", "id") not in (None, plan["cluster_id"]):
        found.append(note("cluster_changed", Severity.UNKNOWN, "This host now reaches another cluster.", _LOOK))
    if read_again is not None:
        applied = [change for change in changes if change.outcome is Outcome.APPLIED]
        doubts = [*_doubts_on_changes(applied, written, read_again), *_doubts_on_health(plan, read_again)]
        found += [note(code, Severity.UNKNOWN, message, _LOOK, subject=message) for code, message in doubts]
    return found


def _unknowns(result: Json) -> list[Json]:
    return [finding for finding in findings_of(CLUSTER, result) if finding["severity"] == Severity.UNKNOWN]


def _doubts_on_changes(applied: Sequence[Change], written: Json, read_again: Json) -> Iterator[tuple[str, str]]:
    known_gaps = written.get("findings") or ()
    blind = {finding["check"] for finding in _unknowns(read_again) if finding not in known_gaps}
    for check in dict.fromkeys(change.check for change in applied):
        if check in blind or CLUSTER in blind:
            yield "unconfirmed", f"The changes of {check} cannot be confirmed, since reading again failed."
    needed = {(change.check, change.uid): change for change in map(Change.from_dict, read_again.get("actions") or ())}
    undone = []
    for change in applied:
        again = needed.get((change.check, change.uid))
        if again and change.operation.overlaps(again.operation):
            undone.append(change)
    if undone:
        name = undone[0].resource.name
        yield "change_reverted", f"{counted(len(undone), 'change')} did not hold, such as the one to {name}."


def progress_after(plan: Json, read_again: Json) -> Progress:
    """What the record is to say of a cluster that has been written to and read again."""
    degraded = dig(read_again, "health", "degraded")
    if degraded is None:
        return Progress.WRITTEN
    return Progress.DEGRADED if set(degraded) - set(plan["degraded"]) else Progress.CONFIRMED


def _doubts_on_health(plan: Json, read_again: Json) -> Iterator[tuple[str, str]]:
    degraded = dig(read_again, "health", "degraded")
    if degraded is None:
        yield "unconfirmed", "The operators' health cannot be read after the remediation."
    elif newly := sorted(set(degraded) - set(plan["degraded"])):
        yield "became_degraded", f"An operator became degraded during the remediation: {one_line('; '.join(newly))}."


def reason_to_halt(
    failed_now: Sequence[str], failed: Sequence[str], max_failures: int, *, is_canary: bool, proven: bool
) -> str | None:
    """`failed_now` are of this wave, and `failed` of the whole run. `proven` is whether this wave made any change."""
    names = one_line(", ".join(failed), 200)
    if failed_now and is_canary:
        return f"The run stopped before this cluster, since the canary failed: {one_line(', '.join(failed_now), 200)}."
    if is_canary and not proven:
        return "The run stopped before this cluster, since the canary took no change and so proved nothing."
    if len(failed) > max_failures:
        return f"The run stopped before this cluster, past fleetward_max_failures ({max_failures}): {names} failed."
    return None
