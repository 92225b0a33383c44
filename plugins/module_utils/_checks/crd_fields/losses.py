"""Which fields of an object never reach storage. Field checks and manifest checks both rest on this."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.data import Json
from . import releases
from .definition import Definition, Version
from .lookup import Wanted
from .paths import show
from .problems import Code, Problem, likely_key
from .pruning import Unknown, dropped_nulls, refused_by_clients, unknown_keys
from .releases import Release


def losses(obj: Json, crd: Definition, version: Version, release: Release) -> Iterator[Problem]:
    """Every way in which a field is lost, the most final first. One field can be lost in several."""
    prunes = crd.built_in or (crd.prunes and release >= releases.PRUNES)
    # A conversion webhook may move a field anywhere, so then the storage version's schema proves nothing.
    converted = version is not crd.storage and not crd.converts_by_webhook
    unknown = list(unknown_keys(obj, version.schema, prunes))
    for key in unknown:
        if key.dropped:
            yield _about(key, Code.PRUNED, "is not in the schema, so the server silently drops it")
    if converted:
        lost = f"is not in the storage version {crd.storage.name}, so the server accepts it and then drops it"
        for key in unknown_keys(obj, crd.storage.schema, prunes):
            if key.dropped:
                yield Problem(Code.LOST_IN_STORAGE, key.path, lost, in_storage=True)
    yield from _unwritable(obj, crd, version)
    if prunes and release >= releases.DROPS_NULLS:
        yield from _nulls(obj, version, in_storage=False)
        if converted:
            yield from _nulls(obj, crd.storage, in_storage=True)
    if release < releases.PUBLISHES_OPEN_SCHEMAS and version.has_schema and not crd.built_in:
        for key in refused_by_clients(obj, version.schema):
            refused = "is not in the schema that the server publishes, so oc and Helm refuse it as an unknown field"
            yield _about(key, Code.CLIENT_REJECTED, refused)
    for key in unknown:
        if not key.dropped and (likely := likely_key(key.path, key.siblings)):
            yield Problem(Code.SUSPECT, key.path, "is stored, but the schema does not declare it", likely)


def _unwritable(obj: Json, crd: Definition, version: Version) -> Iterator[Problem]:
    if version.has_status and "status" in obj:
        code = Code.STATUS_ONLY if obj["status"] else Code.IGNORED
        yield Problem(code, ("status",), "is dropped unless it is written through the status subresource")
    metadata = obj.get("metadata")
    if not crd.namespaced and isinstance(metadata, dict) and metadata.get("namespace"):
        yield Problem(Code.IGNORED, ("metadata", "namespace"), f"is dropped, as a {crd.names.kind} has no namespace")


def _nulls(obj: Json, version: Version, in_storage: bool) -> Iterator[Problem]:
    unset = "is null, so the server drops it or puts in the default"
    return (
        Problem(Code.NULL_DROPPED, path, unset, in_storage=in_storage) for path in dropped_nulls(obj, version.schema)
    )


def _about(key: Unknown, code: Code, predicate: str) -> Problem:
    return Problem(code, key.path, predicate, likely_key(key.path, key.siblings))


def crd_missing(wanted: Wanted, likely: str | None) -> Problem:
    return Problem(Code.CRD_MISSING, (), f"No CRD defines {wanted}", likely)


def not_served(crd: Definition, name: str | None) -> Problem:
    served = ", ".join(version.name for version in crd.versions if version.served)
    state = crd.outage or (f"serves {served}, not {name}" if served else "serves no version")
    return Problem(Code.NOT_SERVED, (), f"The CRD {crd.names.crd} {state}")


def webhook_caveat(obj: Json, crd: Definition, version: Version) -> str:
    """A sentence for when it is up to a conversion webhook whether a field is kept, else nothing."""
    if version is crd.storage or not crd.converts_by_webhook:
        return ""
    absent = [key.path for key in unknown_keys(obj, crd.storage.schema, crd.prunes) if key.dropped]
    if not absent:
        return ""
    return (
        f" The storage version {crd.storage.name} has no {show(absent[0])}, so a conversion webhook must carry it"
        " over; verify shows whether it does."
    )
