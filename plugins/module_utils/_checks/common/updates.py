"""No fix runs while a cluster is being installed or updated."""

from __future__ import annotations

from ..._model.change import Change
from ..._model.cluster import Cluster
from ..._model.identity import is_installing, is_upgrading
from ..._model.request_errors import ClusterError
from .reads import ALL_POOLS, VERSION
from .wording import listed

UPDATE_READS = (VERSION, ALL_POOLS)
"""A check that asks `reason_not_to_fix` has these among its `reads` or its `may_read`."""


def reason_not_to_fix(cluster: Cluster) -> str | None:
    """A sentence, if the cluster or one of its pools is updating, or if that cannot be told."""
    try:
        # The cluster's identity is not read again before a write, and its ClusterVersion is.
        version = cluster.find(VERSION)
        if is_installing(version):
            return "The cluster is being installed, so nothing is changed."
        if is_upgrading(version):
            return "The cluster is updating, so nothing is changed."
        updating = [pool.name for pool in cluster.objects_if_served(ALL_POOLS) if pool.is_updating]
    except ClusterError as error:
        return f"Nothing is changed, since the cluster may be updating. {error}"
    if updating:
        return f"Nodes are updating in the machine config pool {listed(updating)}, so nothing is changed."
    return None


def unless_updating(cluster: Cluster, change: Change) -> Change:
    """The change for a plan: withheld with its reason while the cluster updates."""
    reason = reason_not_to_fix(cluster)
    return change.withheld(reason) if reason else change


def object_while_updating(cluster: Cluster, _change: Change) -> str | None:
    """The same rule as a `Fix.objection`, which is asked again just before the write."""
    return reason_not_to_fix(cluster)
