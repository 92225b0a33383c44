"""The kinds that a lab server serves, and where their objects live."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import quote

from ...module_utils._model.data import Json
from .api import Api

API_SERVICE = ("apiregistration.k8s.io", "APIService")
CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")
NAMESPACE = ("", "Namespace")


@dataclass(frozen=True, slots=True)
class ServedKind:
    api_version: str
    plural: str
    namespaced: bool
    subresources: frozenset[str]

    def collection_path(self, obj: Json) -> str:
        namespace = f"/namespaces/{quote(obj['metadata']['namespace'], safe='')}" if self.namespaced else ""
        return f"{root_of(self.api_version)}{namespace}/{self.plural}"

    def object_path(self, obj: Json) -> str:
        return f"{self.collection_path(obj)}/{quote(obj['metadata']['name'], safe='')}"


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def group_and_kind(obj: Json) -> tuple[str, str]:
    return group_of(obj["apiVersion"]), obj["kind"]


def root_of(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


def plural_of(kind: str) -> str:
    """The plural that the kind's real CRD most likely has."""
    name = kind.lower()
    if name.endswith(("ss", "us", "dns", "x", "ch", "sh")):
        return f"{name}es"
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy", "uy")):
        return f"{name[:-1]}ies"
    return name if name.endswith("s") else f"{name}s"


def discover(api: Api, api_version: str) -> dict[str, ServedKind]:
    """By kind. It is empty for an API version that is not served."""
    resources = (api.find(root_of(api_version)) or {}).get("resources") or []
    names = [resource["name"] for resource in resources]
    served = {}
    for resource in resources:
        plural = resource["name"]
        if "/" not in plural:
            subresources = frozenset(name.partition("/")[2] for name in names if name.startswith(f"{plural}/"))
            served[resource["kind"]] = ServedKind(api_version, plural, resource["namespaced"], subresources)
    return served
