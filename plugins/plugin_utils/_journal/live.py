"""What the two ways to a live journal have in common."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ...module_utils._errors import FleetwardError, InputError
from ...module_utils._model.data import Json
from ...module_utils._text.display import one_line

PAGE = 5000
"""The most records that one request brings."""

DEFAULT_UNITS = (
    *("node-image-pull.service", "release-image.service", "release-image-pivot.service"),
    *("crio-configure.service", "crio.service", "kubelet.service", "bootkube.service"),
)

_UNIT = re.compile(r"[\w:.@\\-]{1,255}", re.ASCII)
_UNIT_TYPES = (".service", ".scope", ".socket", ".target", ".mount", ".timer", ".path", ".slice")
_CURSOR = re.compile(r"[a-z]=[0-9a-f]{1,32}(?:;[a-z]=[0-9a-f]{1,32}){0,9}")


class UnavailableError(FleetwardError):
    """The journal cannot be read now, and that may pass."""


@dataclass(frozen=True, slots=True)
class Page:
    records: list[Json]
    """From the cursor's own record on, if the journal still has that one."""
    more: bool


class Source(Protocol):
    def fetch(self, cursor: str | None) -> Page: ...


def is_cursor(value: object) -> bool:
    return isinstance(value, str) and bool(_CURSOR.fullmatch(value))


def matches_for(units: Iterable[str]) -> dict[str, list[str]]:
    """Journal fields with their values, of which a record must have any one. None at all means every record."""
    names = []
    for unit in units:
        if not _UNIT.fullmatch(unit):
            raise InputError(f"units must hold whole names such as bootkube.service, not '{one_line(unit, 80)}'.")
        names.append(unit if unit.endswith(_UNIT_TYPES) else f"{unit}.service")
    # systemd's own lines about a unit carry UNIT, and a container's output belongs to a scope of its own.
    matches = {"_SYSTEMD_UNIT": names, "UNIT": names} if names else {}
    if "bootkube.service" in names:
        matches |= {"SYSLOG_IDENTIFIER": ["bootkube.sh", "cluster-bootstrap"]}
    return matches
