"""What can go wrong in a lab."""

from __future__ import annotations

from ...module_utils._errors import FleetwardError


class LabError(FleetwardError):
    """A server could not be installed, started or filled."""


class ApiError(LabError):
    """The API server refused a request."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status
