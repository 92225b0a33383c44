"""Which cluster this is, and whether it is being upgraded."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from .._api.client import Client
from .._model.data import Json
from .._model.findings import Finding, Resource
from .._model.kinds import CLUSTER_VERSIONS, INFRASTRUCTURES, NAMESPACES
from .._model.request_errors import ClusterError, Forbidden, NoAnswer, NotFound

CHECK = "cluster"


@dataclass(frozen=True, slots=True)
class Identity:
    """A field is None when the cluster does not have it or it could not be read; the problems tell which."""

    server: str
    id: str | None = None
    version: str | None = None
    kubernetes_version: str | None = None
    platform: str | None = None
    upgrading: bool | None = None
    id_problem: Finding | None = None
    platform_problem: Finding | None = None
    version_problem: Finding | None = None

    @property
    def problems(self) -> list[Finding]:
        return [problem for problem in (self.id_problem, self.platform_problem, self.version_problem) if problem]

    def to_dict(self) -> Json:
        names = ("server", "id", "version", "kubernetes_version", "platform", "upgrading")
        return {name: getattr(self, name) for name in names}


class IdentityReader:
    """Starts its requests at once, so that they overlap with the job's own."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._parts: list[Future[Json]] = [
            client.spawn(read) for read in (self._version, self._release, self._platform)
        ]

    def result(self) -> Identity:
        """Raises ClusterError when there is no API server to talk to."""
        return Identity(
            self._client.server, **{key: value for part in self._parts for key, value in part.result().items()}
        )

    def _version(self) -> Json:
        try:
            version = self._client.get_path("/version").get("gitVersion")
        except Forbidden as error:
            return {"version_problem": error.as_finding(CHECK, Resource("Cluster"))}
        except NotFound:
            version = None
        if not isinstance(version, str):
            raise NoAnswer(f"{self._client.server} is not a Kubernetes API server: it has no version at /version.")
        return {"kubernetes_version": version}

    def _release(self) -> Json:
        found: Json = {}
        try:
            release = self._client.find(CLUSTER_VERSIONS, "version")
            found = {"version": _text(release, "status", "desired", "version"), "upgrading": is_upgrading(release)}
            found["id"] = _text(release, "spec", "clusterID") or _text(
                self._client.get(NAMESPACES, "kube-system"), "metadata", "uid"
            )
        except ClusterError as error:
            found["id_problem"] = error.as_finding(CHECK, Resource("ClusterVersion", name="version"))
        return found

    def _platform(self) -> Json:
        try:
            status = _dig(self._client.find(INFRASTRUCTURES, "cluster"), "status")
        except ClusterError as error:
            return {"platform_problem": error.as_finding(CHECK, Resource("Infrastructure", name="cluster"))}
        return {"platform": _text(status, "platformStatus", "type") or _text(status, "platform")}


def is_upgrading(release: Json | None) -> bool:
    """Whether a ClusterVersion shows an install or update that has begun and not finished."""
    history = _dig(release, "status", "history")
    unfinished = isinstance(history, list) and bool(history) and _dig(history[0], "state") == "Partial"
    return unfinished or "Progressing" in true_conditions(release)


def true_conditions(resource: Json | None) -> list[str]:
    conditions = _dig(resource, "status", "conditions")
    listed = conditions if isinstance(conditions, list) else []
    return [str(_dig(condition, "type")) for condition in listed if _dig(condition, "status") == "True"]


def _dig(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: Any, *keys: str) -> str | None:
    value = _dig(data, *keys)
    return value if isinstance(value, str) and value else None
