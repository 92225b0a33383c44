"""Proves manifests with server-side dry runs. Nothing is stored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..._manifests.checks import definition_of
from ..._manifests.documents import Document
from ..._manifests.results import ManifestResult
from ..._model.data import Json
from ..._model.findings import Finding, Severity
from ..._model.kinds import Api
from ..._model.request_errors import ClusterError, Conflict, Forbidden, NotFound, Refused
from ..._model.source import Server
from . import releases
from .definition import Definition
from .dry_runs import SET_BY_THE_SERVER, Proof, after_acceptance, after_refusal, merged
from .lookup import Lookup, Wanted
from .problems import CHECK, Code, Problem
from .releases import Release

_ATTEMPTS = 5
_RIGHTS = "Grant get, create and update on this kind, which a dry run needs as a real write does; or leave verify off."


def verify_manifests(
    server: Server,
    manifests: Sequence[ManifestResult],
    lookups: Mapping[Wanted, Lookup],
    release: Release | None,
    namespace: str,
) -> list[ManifestResult]:
    """`namespace` is for the manifests that name none."""

    def verify(manifest: ManifestResult) -> ManifestResult:
        document = manifest.document
        crd = definition_of(document, lookups) if document and manifest.crd else None
        if not (document and crd and crd.serving(document.version)) or any(map(_has_no_address, manifest.problems)):
            return manifest
        if release is None or release < releases.DRY_RUNS:
            cause = "The server is not known to run Kubernetes 1.13 or later, and an older one might store a dry run."
            return _unverified(manifest, "no_dry_run", cause, "Leave verify off for this cluster.")
        return _verify(server, manifest, document, crd, namespace)

    return [run.result() for run in [server.spawn(verify, manifest) for manifest in manifests]]


def _has_no_address(problem: Problem) -> bool:
    """Whether the name or namespace is too broken to go into a URL."""
    addresses = (("metadata",), ("metadata", "name"), ("metadata", "namespace"))
    return problem.path in addresses and problem.code in (Code.WRONG_TYPE, Code.INVALID, Code.REQUIRED)


def _verify(
    server: Server, manifest: ManifestResult, document: Document, crd: Definition, default_namespace: str
) -> ManifestResult:
    api = Api(crd.names.group, document.version, crd.names.plural, crd.names.kind)
    namespace = (document.metadata("namespace") or default_namespace) if crd.namespaced else None
    left_out = (*SET_BY_THE_SERVER, "namespace")
    metadata = {key: value for key, value in document.data["metadata"].items() if key not in left_out}
    sent = {**document.data, "metadata": metadata}
    proof: Proof | None
    try:
        proof = after_acceptance(manifest.problems, sent, *_dry_run(server, api, sent, namespace))
    except ClusterError as error:
        proof = None
        if isinstance(error, Refused):
            proof = after_refusal(manifest.problems, sent, error.status, error.details)
        if proof is None:
            return _unverified(manifest, *_explain(error, namespace))
    return replace(manifest, problems=proof.problems, disagreements=proof.disagreements, verified=True)


def _dry_run(server: Server, api: Api, sent: Json, namespace: str | None) -> tuple[Json, bool]:
    """The reply, and whether the object exists.

    One that does is merged into, as oc apply would. That is done here, since a merge patch cannot carry a null.
    """
    name = sent["metadata"].get("name")
    attempt = 0
    while True:
        existing = server.find(api, name, namespace) if name else None
        try:
            if existing is None:
                return server.dry_run("POST", api, sent, None, namespace), False
            return server.dry_run("PUT", api, merged(existing, sent), name, namespace), True
        except Conflict:
            attempt += 1
            if attempt == _ATTEMPTS:
                raise
            server.back_off(attempt)


def _explain(error: ClusterError, namespace: str | None) -> tuple[str, str, str]:
    """The code, cause and remedy of a dry run that says nothing about its object."""
    status = error.details if isinstance(error, Refused) else {}
    about = status.get("details")
    if isinstance(error, NotFound) and isinstance(about, dict) and about.get("kind") == "namespaces":
        return "no_dry_run", f"The namespace {namespace} does not exist.", "Create the namespace, and run again."
    if "does not support dry run" in str(status.get("message")):
        cause = "An admission webhook for this kind does not support dry runs."
        return "no_dry_run", cause, "Have the webhook declare sideEffects: None, or leave verify off."
    return error.code, str(error), _RIGHTS if isinstance(error, Forbidden) else error.remedy


def _unverified(manifest: ManifestResult, code: str, cause: str, remedy: str) -> ManifestResult:
    message = f"{manifest.name} was not verified. {cause}"
    return replace(manifest, gap=Finding(CHECK, code, Severity.UNKNOWN, manifest.resource, message, remedy))
