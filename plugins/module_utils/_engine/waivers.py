"""Applies waivers to a cluster's findings, and says what became of each waiver."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from enum import StrEnum

from .._errors import InputError
from .._model.data import Json
from .._model.findings import Finding, Resource, Severity
from .._model.waiver import Waiver

WAIVER_OPTIONS: dict[str, Json] = {"waivers": {"type": "raw"}}


class WaiverState(StrEnum):
    USED = "used"
    NOT_CHECKED = "not_checked"
    """Its check did not run, or could not read all that it needs."""
    UNUSED = "unused"
    EXPIRED = "expired"


def today() -> date:
    """A waiver runs out by the calendar, even when the findings come from an old gather."""
    return datetime.now(UTC).date()


def loaded_waivers(value: object) -> list[Waiver]:
    """From the option `waivers`, as the controller passes it on."""
    try:
        return [Waiver.from_dict(item) for item in value or ()]  # type: ignore[attr-defined]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError("waivers must be a list of waivers, each with check, reason and until.") from None


def waiver_for(
    waivers: Iterable[Waiver], check: str, code: str, severity: str, resource: Resource, day: date
) -> Waiver | None:
    """Of the waivers that hold for a finding, the one that lasts longest."""
    holding = [each for each in waivers if each.until >= day and each.is_about(check, code, severity, resource)]
    return max(holding, key=lambda waiver: waiver.until, default=None)


def waived(finding: Finding, waivers: Sequence[Waiver], day: date) -> Finding:
    """The finding with its waiver, if it has one, and then with its change withheld."""
    waiver = waiver_for(waivers, finding.check, finding.code, finding.severity, finding.resource, day)
    if waiver is None:
        return finding
    change = finding.change and finding.change.withheld(f"It is waived until {waiver.until}: {waiver.reason}")
    return replace(finding, waiver=waiver.to_dict(), change=change)


def with_waivers(findings: Sequence[Json], waivers: Sequence[Waiver], day: date) -> list[Json]:
    """The same, for findings that did not pass through the engine, such as those of a user's role."""
    marked = []
    for finding in findings:
        waiver = None if "waiver" in finding else waiver_for(waivers, *_described(finding), day)
        marked.append({**finding, "waiver": waiver.to_dict()} if waiver else finding)
    return marked


def accounts(waivers: Sequence[Waiver], findings: Sequence[Json], ran: Collection[str], day: date) -> list[Json]:
    """Each waiver with its `state`, and the number of `findings` that it is about."""
    described = [_described(finding) for finding in findings] if waivers else []
    blind = {check for check, _code, severity, _resource in described if severity == Severity.UNKNOWN}
    result = []
    for waiver in waivers:
        count = sum(waiver.is_about(*finding) for finding in described)
        if waiver.until < day:
            state = WaiverState.EXPIRED
        elif count:
            state = WaiverState.USED
        elif waiver.matches_no_host or (waiver.check in ran and waiver.check not in blind):
            state = WaiverState.UNUSED
        else:
            state = WaiverState.NOT_CHECKED
        result.append({**waiver.to_dict(), "state": state.value, "findings": count})
    return result


def _described(finding: Json) -> tuple[str, str, str, Resource]:
    return finding["check"], finding["code"], finding["severity"], Resource.from_dict(finding["resource"])
