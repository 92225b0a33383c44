"""Works out which cluster a source holds."""

from __future__ import annotations

from dataclasses import replace

from .._model.data import Json, text_at
from .._model.findings import CLUSTER, Resource
from .._model.identity import Identity, is_installing, is_upgrading
from .._model.kinds import CLUSTER_VERSIONS, INFRASTRUCTURES, NAMESPACES
from .._model.request_errors import ClusterError, NotServed
from .._model.source import Read, Source

CLUSTER_VERSION = Read(CLUSTER_VERSIONS, name="version")
INFRASTRUCTURE = Read(INFRASTRUCTURES, name="cluster")
KUBE_SYSTEM = Read(NAMESPACES, name="kube-system")


def identify(source: Source, known: Identity) -> Identity:
    """Add to `known` what the cluster's own objects say. What cannot be read becomes one of its problems."""
    return _with_platform(source, _with_release(source, known))


def _with_release(source: Source, identity: Identity) -> Identity:
    try:
        release = _find(source, CLUSTER_VERSION)
        version = text_at(release, "status", "desired", "version") or None
        identity = replace(
            identity, version=version, upgrading=is_upgrading(release), installing=is_installing(release)
        )
        cluster_id = text_at(release, "spec", "clusterID") or text_at(_find(source, KUBE_SYSTEM), "metadata", "uid")
        if not cluster_id:
            raise ClusterError("The cluster has neither a clusterID nor a kube-system namespace to tell it by.")
    except ClusterError as error:
        return replace(identity, id_problem=error.as_finding(CLUSTER, Resource("ClusterVersion", name="version")))
    return replace(identity, id=cluster_id)


def _with_platform(source: Source, identity: Identity) -> Identity:
    try:
        infrastructure = _find(source, INFRASTRUCTURE)
    except ClusterError as error:
        return replace(identity, platform_problem=error.as_finding(CLUSTER, Resource("Infrastructure", name="cluster")))
    status = (infrastructure or {}).get("status")
    platform = text_at(status, "platformStatus", "type") or text_at(status, "platform")
    return replace(identity, platform=platform or None, topology=text_at(status, "controlPlaneTopology") or None)


def _find(source: Source, read: Read) -> Json | None:
    try:
        return next(iter(source.objects(read)), None)
    except NotServed:
        return None
