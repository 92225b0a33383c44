"""crd_field_info: whether a cluster, or a set of CRD files, takes the fields and manifests that a user needs.

Most audits check only fields, so the code for files and dry runs is imported by the tasks that use it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .._checks.crd_fields.fields import FieldResult, judge_field
from .._checks.crd_fields.lookup import Lookup, Wanted
from .._checks.crd_fields.problems import CHECK
from .._checks.crd_fields.queries import Query, parse_query
from .._checks.crd_fields.releases import Release, parse_release
from .._checks.crd_fields.search import find_crds
from .._errors import InputError
from .._model.data import Json
from .._model.findings import Finding, Resource
from .._model.name_rules import NAMESPACE
from .._model.request_errors import NoAnswer
from .._sources.identity import Identity
from .._sources.session import connect
from .._text.display import one_line
from ._job import Job, Task

if TYPE_CHECKING:
    from .._manifests.results import ManifestResult


def _run(task: Task) -> Json:
    params = task.params
    _check_options(params)
    queries = [parse_query(field) for field in params["fields"] or ()]
    manifests = _read_manifests(params["manifests"])
    wanted = {query.wanted for query in queries} | {manifest.wanted for manifest in manifests if manifest.wanted}
    check = _check_files if _is_offline(params) else _check_cluster
    return check(task, queries, manifests, wanted)


def _is_offline(params: Mapping[str, Any]) -> bool:
    return params["crd_files"] not in (None, [])


def _check_options(params: Mapping[str, Any]) -> None:
    if params["fields"] is None and params["manifests"] is None:
        raise InputError("There is nothing to check; give fields or manifests.")
    if params["verify"] and _is_offline(params):
        raise InputError("verify needs a cluster, so it cannot be used with crd_files.")
    if params["kubernetes_version"] is not None and not _is_offline(params):
        raise InputError("kubernetes_version goes with crd_files; a cluster reports its own version.")
    if not NAMESPACE.fullmatch(params["namespace"]):
        raise InputError(f"namespace must be the name of a namespace, not '{one_line(params['namespace'])}'.")


def _read_manifests(given: object) -> list[ManifestResult]:
    if given in (None, []):
        return []
    from .._manifests.checks import read_manifests
    from .._manifests.sources import find_sources

    return read_manifests(find_sources(given, "manifests"))


def _judge_manifests(
    manifests: list[ManifestResult], lookups: Mapping[Wanted, Lookup], release: Release | None
) -> list[ManifestResult]:
    if not manifests:
        return []
    from .._manifests.checks import judge_manifest

    return [judge_manifest(manifest, lookups, release) for manifest in manifests]


def _check_cluster(task: Task, queries: list[Query], manifests: list[ManifestResult], wanted: set[Wanted]) -> Json:
    with connect(task) as session:
        lookups = find_crds(session.client, wanted)
        release = parse_release(session.identity.kubernetes_version or "")
        if release is None:
            lookups = dict.fromkeys(lookups, Lookup(problem=_no_version(session.identity)))
        fields = [judge_field(query, lookups[query.wanted], release) for query in queries]
        manifests = _judge_manifests(manifests, lookups, release)
        if task.params["verify"]:
            from .._checks.crd_fields.verify import verify_manifests

            manifests = verify_manifests(session.client, manifests, lookups, release, task.params["namespace"])
        return session.result(_findings((), fields, manifests), **_items(fields, manifests))


def _no_version(identity: Identity) -> Finding:
    """Verdicts depend on the server's version, so without it there are none."""
    error = NoAnswer(f"{identity.server} gives '{one_line(identity.kubernetes_version)}' as its Kubernetes version.")
    return replace(identity.version_problem or error.as_finding(CHECK, Resource("Cluster")), check=CHECK)


def _check_files(task: Task, queries: list[Query], manifests: list[ManifestResult], wanted: set[Wanted]) -> Json:
    from .._manifests.crd_files import CrdFiles
    from .._manifests.sources import find_sources

    version = task.params["kubernetes_version"]
    release = None if version is None else _given_release(version)
    files = CrdFiles(find_sources(task.params["crd_files"], "crd_files"))
    lookups = files.find(wanted)
    fields = [judge_field(query, lookups[query.wanted], release) for query in queries]
    manifests = _judge_manifests(manifests, lookups, release)
    return {
        "cluster": {**Identity("", kubernetes_version=version).to_dict(), "server": None},
        "findings": [finding.to_dict() for finding in _findings(files.problems, fields, manifests)],
        "actions": [],
        **_items(fields, manifests),
    }


def _given_release(version: str) -> Release:
    release = parse_release(version)
    if release is None:
        raise InputError(
            f"kubernetes_version must be a Kubernetes version in quotes, such as '1.30' or 'v1.14.6', "
            f"not '{one_line(version, 40)}'; OpenShift 4.N runs Kubernetes 1.(N+13) from 4.3 on."
        )
    return release


def _findings(
    problems: Sequence[Finding], fields: Sequence[FieldResult], manifests: Sequence[ManifestResult]
) -> list[Finding]:
    """Each once: one CRD that cannot be read is the problem of every field and manifest of its kind."""
    found = [*problems, *(field.finding for field in fields if field.finding)]
    return list(dict.fromkeys([*found, *(finding for manifest in manifests for finding in manifest.findings())]))


def _items(fields: Sequence[FieldResult], manifests: Sequence[ManifestResult]) -> Json:
    return {"fields": [field.to_dict() for field in fields], "manifests": [item.to_dict() for item in manifests]}


JOB = Job(
    _run,
    {
        "fields": {"type": "list", "elements": "raw"},
        # Ansible's list type would split one path, or one YAML text, at its commas.
        "manifests": {"type": "raw"},
        "verify": {"type": "bool", "default": False},
        "namespace": {"type": "str", "default": "default"},
        "crd_files": {"type": "raw"},
        "kubernetes_version": {"type": "str"},
    },
    hidden=("manifests",),
    paths=("manifests", "crd_files"),
)
