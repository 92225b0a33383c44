"""What an audit has to say about a cluster."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from .data import Json


class Severity(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Resource:
    kind: str
    namespace: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.kind} {'/'.join(filter(None, (self.namespace, self.name)))}".rstrip()

    def to_dict(self) -> Json:
        return {"kind": self.kind, "namespace": self.namespace, "name": self.name}


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    """The name of the role that looks for it, or `cluster`."""
    code: str
    severity: Severity
    resource: Resource
    message: str
    remedy: str

    def to_dict(self) -> Json:
        return {
            "check": self.check,
            "code": self.code,
            "severity": self.severity.value,
            "resource": self.resource.to_dict(),
            "message": self.message,
            "remedy": self.remedy,
        }
