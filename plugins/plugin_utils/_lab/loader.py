"""Puts objects into a lab server as they are, with their status, and with the kinds and namespaces that they need."""

from __future__ import annotations

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from ...module_utils._model.data import Json
from ...module_utils._text.display import counted, one_line
from . import crds
from .api import CONNECTIONS, Api
from .errors import ApiError, LabError
from .inert import make_inert, must_be_left_out
from .kinds import ServedKind, discover, group_of

_CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")
_NAMESPACE = ("", "Namespace")
_SET_BY_THE_SERVER = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid")
_ALLOCATED_TO_A_SERVICE = ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")


@dataclass
class Loaded:
    created: list[str] = field(default_factory=list)
    """The path of each object that was not there before, in order, with the CRDs and namespaces made for them."""
    generated_crds: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The objects that cannot be made inert."""
    refused: list[str] = field(default_factory=list)
    """A sentence for each object that the server would not take."""

    def raise_if_refused(self, cluster: str) -> None:
        if self.refused:
            first_few = " ".join(sorted(self.refused)[:3])
            raise LabError(f"The lab cluster {cluster} refused {counted(len(self.refused), 'object')}. {first_few}")


def load(api: Api, objects: Iterable[Json]) -> Loaded:
    """Each object needs an apiVersion and a kind. One that exists is merged into. A refusal does not stop the rest."""
    return _Loader(api).load(objects)


class _Loader:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._loaded = Loaded()
        self._served: dict[str, dict[str, ServedKind]] = {}

    def load(self, given: Iterable[Json]) -> Loaded:
        objects = self._prepare(given)
        self._install_crds([obj for obj in objects if _group_and_kind(obj) == _CRD])
        objects = [obj for obj in objects if _group_and_kind(obj) != _CRD]
        self._install_crds(self._missing_crds(objects))
        objects = self._placed(objects)

        namespaces = [obj for obj in objects if _group_and_kind(obj) == _NAMESPACE]
        self._write_all(namespaces + self._missing_namespaces(objects))
        # An admission policy could refuse the other objects, so policies come last.
        policies = [obj for obj in objects if _is_admission_rule(obj)]
        self._write_all([obj for obj in objects if _group_and_kind(obj) != _NAMESPACE and not _is_admission_rule(obj)])
        self._write_all(policies)
        # Nothing can be created in a namespace once its deletion has begun.
        for obj in objects:
            if obj["metadata"].get("deletionTimestamp"):
                self._begin_deletion(obj)
        return self._loaded

    def _prepare(self, given: Iterable[Json]) -> list[Json]:
        """Inert copies of the objects, without what only their first server could say."""
        objects = []
        for original in given:
            obj = json.loads(json.dumps(original, default=str))
            metadata = obj.get("metadata")
            if not isinstance(metadata, dict) or not isinstance(metadata.get("name"), str):
                self._loaded.refused.append(f"A {one_line(obj['kind'])} has no metadata.name that is text.")
            elif not isinstance(metadata.get("namespace") or "", str):
                self._refuse(obj, "its metadata.namespace is not text")
            elif must_be_left_out(obj):
                self._loaded.left_out.append(_describe(obj))
            else:
                make_inert(obj)
                _forget_first_server(obj)
                objects.append(obj)
        return objects

    def _kind_of(self, obj: Json) -> ServedKind | None:
        api_version = obj["apiVersion"]
        if api_version not in self._served:
            self._served[api_version] = discover(self._api, api_version)
        return self._served[api_version].get(obj["kind"])

    def _install_crds(self, definitions: list[Json]) -> None:
        for definition in self._write_all(self._placed(definitions)):
            try:
                crds.wait_until_served(self._api, definition)
            except LabError:
                self._refuse(definition, "it is not served; another CRD may have one of its names")
        self._served.clear()

    def _missing_crds(self, objects: list[Json]) -> list[Json]:
        """A CRD that accepts anything for each kind that is not served, unless its group is built into the server."""
        unserved = [obj for obj in objects if self._kind_of(obj) is None]
        if not unserved:
            return []
        existing = {}
        for definition in self._api.get(crds.CRDS)["items"]:
            definition.update(apiVersion="apiextensions.k8s.io/v1", kind="CustomResourceDefinition")
            existing[definition["spec"]["group"], definition["spec"]["names"]["kind"]] = definition
        built_in_groups = {group["name"] for group in self._api.get("/apis")["groups"]}
        built_in_groups -= {group for group, _ in existing}
        namespaced = {_group_and_kind(obj) for obj in unserved if obj["metadata"].get("namespace")}

        needed: dict[tuple[str, str], Json] = {}
        for obj in unserved:
            group, kind = key = _group_and_kind(obj)
            version = obj["apiVersion"].rpartition("/")[2]
            if known := needed.get(key) or existing.get(key):
                needed[key] = crds.with_version(known, version)
            elif "." in group and not (group in built_in_groups and group.endswith(".k8s.io")):
                needed[key] = crds.crd(kind, group, version, scope="Namespaced" if key in namespaced else "Cluster")
                self._loaded.generated_crds.append(needed[key]["metadata"]["name"])
        return list(needed.values())

    def _placed(self, objects: list[Json]) -> list[Json]:
        """The objects whose kind is served, each in a namespace if and only if its kind needs one."""
        placed = []
        for obj in objects:
            kind = self._kind_of(obj)
            if kind is None:
                self._refuse(obj, f"this Kubernetes version has no such kind in {obj['apiVersion']}")
                continue
            namespace = obj["metadata"].pop("namespace", None)
            if kind.namespaced:
                obj["metadata"]["namespace"] = namespace or "default"
            placed.append(obj)
        return placed

    def _missing_namespaces(self, objects: list[Json]) -> list[Json]:
        used = {obj["metadata"]["namespace"] for obj in objects if "namespace" in obj["metadata"]}
        given = {obj["metadata"]["name"] for obj in objects if _group_and_kind(obj) == _NAMESPACE}
        present = {namespace["metadata"]["name"] for namespace in self._api.get("/api/v1/namespaces")["items"]}
        missing = sorted(used - given - present)
        return self._placed([{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}} for name in missing])

    def _write_all(self, objects: list[Json]) -> list[Json]:
        """Returns the objects that the server took. Copies of one object are written in the order given."""
        copies: dict[tuple[object, ...], list[Json]] = {}
        for obj in objects:
            identity = (*_group_and_kind(obj), obj["metadata"].get("namespace"), obj["metadata"]["name"])
            copies.setdefault(identity, []).append(obj)
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            return [obj for taken in threads.map(self._write_in_order, copies.values()) for obj in taken]

    def _write_in_order(self, objects: list[Json]) -> list[Json]:
        taken = []
        for obj in objects:
            try:
                stored = self._create_or_update(obj)
                if not obj["metadata"].get("deletionTimestamp"):
                    self._write_status(obj, stored)
                taken.append(obj)
            except ApiError as error:
                self._refuse(obj, error)
        return taken

    def _create_or_update(self, obj: Json) -> Json:
        kind = self._served[obj["apiVersion"]][obj["kind"]]
        path = kind.object_path(obj)
        metadata = {key: value for key, value in obj["metadata"].items() if not key.startswith("deletion")}
        body = {**obj, "metadata": metadata}
        try:
            stored: Json = self._api.request("POST", kind.collection_path(obj), body)
            self._loaded.created.append(path)
        except ApiError as error:
            if error.status != 409:
                raise
            metadata.pop("resourceVersion", None)
            stored = self._api.patch(path, body)
        return stored

    def _write_status(self, obj: Json, stored: Json) -> None:
        """A lab has no controllers to write a status. Only a CRD's is the server's own."""
        kind = self._served[obj["apiVersion"]][obj["kind"]]
        status = obj.get("status")
        if not status or status == stored.get("status") or _group_and_kind(obj) == _CRD:
            return
        # A certificate request is approved or denied through a subresource of its own.
        for subresource in ("approval", "status"):
            if subresource in kind.subresources:
                self._api.patch(f"{kind.object_path(obj)}/{subresource}", {"status": _part_for(subresource, status)})

    def _begin_deletion(self, obj: Json) -> None:
        """The object stays, since no controller will take its finalizers away."""
        path = self._served[obj["apiVersion"]][obj["kind"]].object_path(obj)
        try:
            stored = self._api.find(path)
            if stored is None:
                return  # It was refused.
            if not stored["metadata"].get("deletionTimestamp"):
                if not stored["metadata"].get("finalizers") and _group_and_kind(obj) != _NAMESPACE:
                    self._api.patch(path, {"metadata": {"finalizers": ["fleetward.io/lab"]}})
                self._api.delete(path)
            self._write_status(obj, {})
        except ApiError as error:
            self._refuse(obj, error)

    def _refuse(self, obj: Json, cause: ApiError | str) -> None:
        # The server's message can quote a value.
        if isinstance(cause, ApiError) and obj["kind"] == "Secret":
            cause = f"the server answered {cause.status}"
        self._loaded.refused.append(f"{_describe(obj)}: {one_line(cause).rstrip('.')}.")


def _part_for(subresource: str, status: object) -> object:
    if subresource == "approval" and isinstance(status, dict):
        return {"conditions": status.get("conditions")}
    return status


def _forget_first_server(obj: Json) -> None:
    for name in _SET_BY_THE_SERVER:
        obj["metadata"].pop(name, None)
    spec = obj.get("spec")
    if _group_and_kind(obj) == ("", "Service") and isinstance(spec, dict) and spec.get("clusterIP") != "None":
        for name in _ALLOCATED_TO_A_SERVICE:
            spec.pop(name, None)
    # The server accepts a Job's generated selector only if it holds the Job's new UID, or is marked as chosen.
    if _group_and_kind(obj) == ("batch", "Job") and isinstance(spec, dict) and spec.get("selector"):
        spec["manualSelector"] = True


def _group_and_kind(obj: Json) -> tuple[str, str]:
    return group_of(obj["apiVersion"]), obj["kind"]


def _is_admission_rule(obj: Json) -> bool:
    return group_of(obj["apiVersion"]) == "admissionregistration.k8s.io"


def _describe(obj: Json) -> str:
    namespace, name = obj["metadata"].get("namespace"), obj["metadata"]["name"]
    return one_line(f"{obj['kind']} {namespace}/{name}" if namespace else f"{obj['kind']} {name}")
