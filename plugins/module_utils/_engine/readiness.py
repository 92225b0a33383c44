"""Whether a cluster is ready for an update to the version that the user has named."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from .._checks import catalogue
from .._errors import InputError
from .._model.data import Json
from .._model.findings import Blocks, Finding, Severity
from .._text.display import one_line

_VERSION = re.compile(r"v?([0-9]{1,3})\.([0-9]{1,3})(\.[0-9]{1,4}([-+][0-9A-Za-z.+-]{1,80})?)?")


def parse_target_version(value: object) -> str | None:
    if value is None:
        return None
    text = str(value).strip()
    if not _VERSION.fullmatch(text):
        raise InputError(f"target_version must be an OpenShift version such as '4.19', not '{one_line(value, 40)}'.")
    if isinstance(value, float) and len(text.partition(".")[2]) == 1:
        raise InputError(f"target_version is the number {text}, as which YAML also reads {text}0; put it in quotes.")
    return text.removeprefix("v")


def readiness(findings: Sequence[Finding], ran: Collection[str], current: str | None, target: str) -> Json:
    """`ready` is false once something blocks, and otherwise null unless every check of an update gave its answer."""
    now = _minor_release(current or "")
    stays_in_minor = now == _minor_release(target)
    blocking = {Blocks.ALL_UPDATES} if stays_in_minor or not now else {Blocks.ALL_UPDATES, Blocks.MINOR_UPDATES}
    blockers = [finding.id for finding in findings if finding.blocks in blocking and not finding.waiver]
    needed = [check for name in catalogue.SETS_FOR_AN_UPDATE for check in catalogue.members(name)]
    is_unknown = any(finding.severity is Severity.UNKNOWN for finding in findings)
    in_doubt = is_unknown or not now or not all(check in ran for check in needed)
    ready = False if blockers else None if in_doubt else True
    return {"target_version": target, "ready": ready, "blockers": blockers}


def _minor_release(version: str) -> tuple[int, int] | None:
    match = _VERSION.fullmatch(version)
    return (int(match[1]), int(match[2])) if match else None
