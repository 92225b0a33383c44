"""The errors that users are meant to read."""

from __future__ import annotations


class FleetwardError(Exception):
    """A failure whose text is one sentence for the user, shown without a traceback."""


class InputError(FleetwardError):
    """An option or a file that the user gave cannot be used."""
