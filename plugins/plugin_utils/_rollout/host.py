"""One inventory host, as the plan of a run that writes sees it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...module_utils._model.change import Change
from ...module_utils._model.data import Json
from .protection import Protection
from .reading import Reading


@dataclass(frozen=True, slots=True)
class Host:
    protection: Protection
    reading: Reading | None = None
    """None for a host that is not in this run."""
    connection: Callable[[], Json] = dict
    """Gives its connection options, or raises InputError."""

    @property
    def name(self) -> str:
        return self.protection.host

    @property
    def cluster_id(self) -> str | None:
        return self.reading.identity.id if self.reading else None

    @property
    def changes(self) -> list[Change]:
        """The changes that its checks propose, before the fleet's guards are applied."""
        return self.reading.changes if self.reading else []

    @property
    def is_gather(self) -> bool:
        return bool(self.reading and self.reading.is_gather)

    @property
    def can_write(self) -> bool:
        reading = self.reading
        return bool(reading and not reading.has_failed and not reading.is_gather and not self.protection.error)

    @property
    def is_unchecked(self) -> bool:
        """Whether it is a live cluster of this run whose task failed, or whose guards cannot be read."""
        return bool(self.reading and not self.reading.is_gather and not self.can_write)
