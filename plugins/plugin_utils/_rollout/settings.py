"""The fleet-wide limits of a remediation, and how they cut a fleet into waves."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._errors import InputError
from ...module_utils._text.display import one_line
from ...module_utils._text.durations import parse_duration
from .._config.variables import whole_number

DEFAULTS: dict[str, Any] = {
    "fleetward_canary": 1,
    "fleetward_waves": ["10%", "25%"],
    "fleetward_max_failures": 0,
    "fleetward_fleet_max_changes": 10000,
    "fleetward_settle": 0,
}


@dataclass(frozen=True, slots=True)
class Settings:
    canary: int | tuple[str, ...]
    """How many clusters go first, or which."""
    waves: tuple[str, ...]
    max_failures: int
    fleet_max_changes: int
    settle: float

    @classmethod
    def of(cls, given: Mapping[str, Any], inventory: Collection[str]) -> Settings:
        values = {name: default if given.get(name) is None else given[name] for name, default in DEFAULTS.items()}
        waves = _items(values["fleetward_waves"])
        if not waves or not all(re.fullmatch(r"[1-9][0-9]{0,8}%?", size) for size in waves):
            raise InputError("fleetward_waves must list sizes above zero, as numbers or percentages: [5, '25%'].")
        return cls(
            canary=_canary(_items(values["fleetward_canary"]), inventory),
            waves=waves,
            max_failures=whole_number(values["fleetward_max_failures"], "fleetward_max_failures"),
            fleet_max_changes=whole_number(values["fleetward_fleet_max_changes"], "fleetward_fleet_max_changes"),
            settle=parse_duration(values["fleetward_settle"], "fleetward_settle"),
        )

    def cut(self, hosts: Sequence[str]) -> list[list[str]]:
        """The canaries, then the waves; the last size repeats. With no named canary here, the first host is one."""
        if isinstance(self.canary, int):
            canaries = list(hosts[: self.canary])
        else:
            canaries = [host for host in hosts if host in self.canary] or list(hosts[:1])
        first = set(canaries)
        rest = [host for host in hosts if host not in first]
        waves: list[list[str]] = []
        while rest:
            size = self.waves[min(len(waves), len(self.waves) - 1)]
            count = math.ceil(len(hosts) * int(size[:-1]) / 100) if size.endswith("%") else int(size)
            waves.append(rest[:count])
            del rest[:count]
        return [canaries, *waves] if canaries else waves


def _items(value: object) -> tuple[str, ...]:
    """A list, or what `-e name=a,b` gives."""
    items = value if isinstance(value, list) else str(value).split(",")
    return tuple(str(item).strip() for item in items)


def _canary(items: tuple[str, ...], inventory: Collection[str]) -> int | tuple[str, ...]:
    if len(items) == 1 and re.fullmatch(r"[0-9]{1,9}", items[0]):
        return int(items[0])
    for name in items:
        if name not in inventory:
            raise InputError(
                f"fleetward_canary must be a number or inventory hosts, and '{one_line(name)}' is neither."
            )
    return items or 0
