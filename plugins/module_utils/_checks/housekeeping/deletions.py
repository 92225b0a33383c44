"""When a deletion that a check would plan is withheld."""

from __future__ import annotations

from collections.abc import Iterable

from ..._model.change import Change
from ..._model.cluster import Cluster
from ..._model.source import Read
from ..common.updates import unless_updating


def unless_in_doubt(cluster: Cluster, deletion: Change, reads: Iterable[Read]) -> Change:
    """The deletion, withheld if one of the reads that it rests on is partial, or if the cluster is updating."""
    for read in reads:
        if limitation := cluster.source.limitation(read):
            return deletion.withheld(f"Nothing is deleted on a partial view. {limitation}")
    return unless_updating(cluster, deletion)
