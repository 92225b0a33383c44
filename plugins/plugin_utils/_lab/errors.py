"""What can go wrong in a lab."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._errors import FleetwardError


class LabError(FleetwardError):
    """A server could not be installed, started or filled."""


class ApiError(LabError):
    """The API server refused a request."""

    def __init__(self, status: int, message: str, fields: Sequence[str] = ()) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status
        self.fields = fields

    def without_values(self) -> str:
        """The server's own message can quote a value, which may be a secret."""
        about = f" about {', '.join(self.fields)}" if self.fields else ""
        return f"the server answered {self.status}{about}"
