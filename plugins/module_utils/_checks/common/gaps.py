"""Lets a check that reads several kinds report what it could see, and say what it could not."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..._model.cluster import Cluster
from ..._model.findings import Finding
from ..._model.request_errors import ClusterError, NotServed
from ..._model.source import Read


@dataclass(slots=True)
class Gaps:
    """A check reads through this, and ends with `yield from gaps.findings`."""

    cluster: Cluster
    check: str
    findings: list[Finding] = field(default_factory=list)

    def objects(self, read: Read) -> list[Any] | None:
        """None when the read failed, which becomes an `unknown`. A kind that is not served has no objects."""
        try:
            return self.cluster.objects(read)
        except NotServed:
            return []
        except ClusterError as error:
            self.findings.append(error.as_finding(self.check))
            return None


def context(cluster: Cluster, read: Read) -> list[Any]:
    """Objects that only add detail or a cause to a finding. Without them, nothing that is wrong looks clean."""
    try:
        return cluster.objects(read)
    except ClusterError:
        return []
