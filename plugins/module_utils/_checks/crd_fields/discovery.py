"""Which groups and kinds an API server serves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

from ..._model.data import Json
from ..._model.request_errors import NoAnswer, NotFound
from ..._model.source import JSON, Server
from .definition import Names

_AGGREGATED = "".join(f"{JSON};g=apidiscovery.k8s.io;v={v};as=APIGroupDiscoveryList," for v in ("v2", "v2beta1")) + JSON


@contextmanager
def expected_shape(server: Server, path: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError, IndexError):
        raise NoAnswer(f"Cannot read {path} at {server.url}: its reply has an unexpected shape.") from None


class Discovery:
    """One request gives every kind from Kubernetes 1.27 on. Before that it gives the groups, to be read one by one."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self.versions: dict[str, list[str]] = {}
        """Each group's versions."""
        self.kinds: set[Names] = set()
        """The kinds of the groups that have been read."""
        reply = server.get_path("/apis", _AGGREGATED)
        self.complete = reply.get("kind") == "APIGroupDiscoveryList"
        with expected_shape(server, "/apis"):
            for group in reply["items" if self.complete else "groups"] or ():
                name = group["metadata"]["name"] if self.complete else group["name"]
                self.versions[name] = [version["version"] for version in group["versions"]]
                for version in group["versions"]:
                    self.kinds.update(_aggregated(name, version.get("resources") or ()))

    def read_groups(self, groups: Iterable[str]) -> None:
        if not self.complete:
            pairs = [(group, version) for group in sorted(groups) for version in self.versions.get(group, ())]
            for read in [self._server.spawn(self._read, *pair) for pair in pairs]:
                self.kinds.update(read.result())

    def _read(self, group: str, version: str) -> list[Names]:
        path = f"/apis/{quote(group, safe='')}/{quote(version, safe='')}"
        try:
            reply = self._server.get_path(path)
        except NotFound:
            return []
        with expected_shape(self._server, path):
            return [
                Names(
                    group, row["kind"], row["name"], row.get("singularName") or "", tuple(row.get("shortNames") or ())
                )
                for row in reply["resources"] or ()
                if "/" not in row["name"]
            ]


def _aggregated(group: str, rows: Iterable[Json]) -> Iterator[Names]:
    for row in rows:
        if kind := (row.get("responseKind") or {}).get("kind"):
            short = tuple(row.get("shortNames") or ())
            yield Names(group, kind, row["resource"], row.get("singularResource") or "", short)
