"""What an audit has to say about a cluster."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from .data import Json, text_at

if TYPE_CHECKING:
    from .change import Change

CLUSTER = "cluster"
"""Stands in for a check's id in a finding about the cluster or the run as a whole."""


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

    @classmethod
    def of(cls, kind: str, data: Json) -> Resource:
        return cls(kind, text_at(data, "metadata", "namespace") or None, text_at(data, "metadata", "name") or None)

    @classmethod
    def from_dict(cls, data: Json) -> Resource:
        """The reverse of `to_dict`. Raises KeyError or TypeError for anything else."""
        kind, namespace, name = data["kind"], data.get("namespace"), data.get("name")
        if not isinstance(kind, str) or not isinstance(namespace, str | None) or not isinstance(name, str | None):
            raise TypeError("A resource's kind, namespace and name are text.")
        return cls(kind, namespace or None, name or None)

    def __str__(self) -> str:
        return f"{self.kind} {'/'.join(filter(None, (self.namespace, self.name)))}".rstrip()

    def to_dict(self) -> Json:
        return {"kind": self.kind, "namespace": self.namespace, "name": self.name}


class Blocks(StrEnum):
    """Which updates of the cluster a finding stands in the way of."""

    NO_UPDATE = "none"
    MINOR_UPDATES = "minor"
    ALL_UPDATES = "all"


@dataclass(frozen=True, slots=True)
class Cause:
    """Another object that the cluster's own data names as the reason for a finding. Never a guess."""

    resource: Resource
    codes: tuple[str, ...] = ()
    """The findings on that object that would explain it. Without any, every warning or error does."""


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    """The id of the check that made it, or CLUSTER."""
    code: str
    severity: Severity
    resource: Resource
    message: str
    remedy: str
    subject: str = ""
    """Tells apart findings that share a check, a code and a resource. It must not change from run to run."""
    change: Change | None = field(default=None, compare=False)
    """The change that would put it right."""
    blocks: Blocks = Blocks.NO_UPDATE
    causes: tuple[Cause, ...] = ()
    """The likeliest comes first. The engine follows the first one on which some check has made a finding."""
    effects: tuple[Cause, ...] = ()
    """The faults on other objects that this one explains, where only this one's data shows the link."""
    caused_by: str | None = None
    """The id of its root, which the engine fills in."""
    waiver: Json | None = field(default=None, compare=False)
    """The waiver that accepts it, which the engine fills in."""

    @property
    def id(self) -> str:
        return finding_id(self.check, self.code, self.resource, self.subject)

    def to_dict(self) -> Json:
        finding: Json = {
            "id": self.id,
            "check": self.check,
            "code": self.code,
            "severity": self.severity.value,
            "resource": self.resource.to_dict(),
            "message": self.message,
            "remedy": self.remedy,
        }
        if self.caused_by:
            finding["caused_by"] = self.caused_by
        if self.waiver:
            finding["waiver"] = self.waiver
        return finding


def finding_id(check: str, code: str, resource: Resource, subject: str = "") -> str:
    """The same fault has the same id in every run, though its message may hold counts and ages that change."""
    parts = [check, code, resource.kind, resource.namespace, resource.name, subject]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
