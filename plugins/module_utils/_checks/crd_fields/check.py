"""crd_fields: whether a cluster, or a set of CRD files, takes the fields and manifests that a user needs.

Most audits check only fields, so the code for files and dry runs is imported by the tasks that use it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..._errors import InputError
from ..._model.check import Check, Details
from ..._model.cluster import Cluster
from ..._model.data import Json
from ..._model.findings import Finding, Resource
from ..._model.identity import Identity
from ..._model.kinds import CRDS
from ..._model.name_rules import NAMESPACE
from ..._model.request_errors import NoAnswer, NotCollected
from ..._model.source import Read
from ..._text.display import one_line
from .fields import FieldResult, judge_field
from .lookup import Lookup, Wanted
from .problems import CHECK
from .queries import Query, parse_query
from .releases import Release, parse_release
from .search import find_crds

if TYPE_CHECKING:
    from ..._manifests.crd_files import CrdFiles
    from ..._manifests.results import ManifestResult

_REPORTED = {"fields": [], "manifests": ["name", "usable", "reason"]}


@dataclass(frozen=True, slots=True)
class Settings:
    queries: list[Query]
    manifests: list[ManifestResult]
    verify: bool
    namespace: str
    crd_files: CrdFiles | None
    kubernetes_version: str | None

    @classmethod
    def of(cls, options: Json) -> Settings:
        _check_options(options)
        queries = [parse_query(field) for field in options["fields"]]
        manifests, version = _read_manifests(options["manifests"]), options["kubernetes_version"]
        if version is not None:
            _given_release(version)
        crd_files = _read_crd_files(options["crd_files"])
        return cls(queries, manifests, options["verify"], options["namespace"], crd_files, version)

    @property
    def wanted(self) -> set[Wanted]:
        return {query.wanted for query in self.queries} | {item.wanted for item in self.manifests if item.wanted}


def _check_options(options: Json) -> None:
    is_offline = options["crd_files"] not in (None, [])
    if options["verify"] and is_offline:
        raise InputError("verify needs a cluster, so it cannot be used with crd_files.")
    if options["kubernetes_version"] is not None and not is_offline:
        raise InputError("kubernetes_version goes with crd_files; a cluster reports its own version.")
    if not NAMESPACE.fullmatch(options["namespace"]):
        raise InputError(f"namespace must be the name of a namespace, not '{one_line(options['namespace'])}'.")


def _read_manifests(given: object) -> list[ManifestResult]:
    if given in (None, []):
        return []
    from ..._manifests.checks import read_manifests
    from ..._manifests.sources import find_sources

    return read_manifests(find_sources(given, "manifests"))


def _read_crd_files(given: object) -> CrdFiles | None:
    if given in (None, []):
        return None
    from ..._manifests.crd_files import CrdFiles
    from ..._manifests.sources import find_sources

    return CrdFiles(find_sources(given, "crd_files"))


def _given_release(version: str) -> Release:
    release = parse_release(version)
    if release is None:
        raise InputError(
            f"kubernetes_version must be a Kubernetes version in quotes, such as '1.30' or 'v1.14.6', "
            f"not '{one_line(version, 40)}'; OpenShift 4.N runs Kubernetes 1.(N+13) from 4.3 on."
        )
    return release


def _decide(cluster: Cluster, settings: Settings) -> Iterator[Finding | Details]:
    if settings.crd_files is None:
        return _on_cluster(cluster, settings)
    return _on_files(settings.crd_files, settings)


def _on_cluster(cluster: Cluster, settings: Settings) -> Iterator[Finding | Details]:
    if cluster.server is None:
        raise NotCollected("CRD fields can be checked only on a live cluster, or with crd_files.")
    lookups = find_crds(cluster.server, settings.wanted)
    release = parse_release(cluster.identity.kubernetes_version or "")
    if release is None:
        lookups = dict.fromkeys(lookups, Lookup(problem=_no_version(cluster.identity)))
    fields = [judge_field(query, lookups[query.wanted], release) for query in settings.queries]
    manifests = _judge_manifests(settings.manifests, lookups, release)
    if settings.verify:
        from .verify import verify_manifests

        manifests = verify_manifests(cluster.server, manifests, lookups, release, settings.namespace)
    yield from _results((), fields, manifests)


def _on_files(files: CrdFiles, settings: Settings) -> Iterator[Finding | Details]:
    version = settings.kubernetes_version
    release = None if version is None else _given_release(version)
    lookups = files.find(settings.wanted)
    fields = [judge_field(query, lookups[query.wanted], release) for query in settings.queries]
    yield from _results(files.problems, fields, _judge_manifests(settings.manifests, lookups, release))
    yield Details(values={"cluster": Identity(None, kubernetes_version=version).to_dict()})


def _judge_manifests(
    manifests: list[ManifestResult], lookups: Mapping[Wanted, Lookup], release: Release | None
) -> list[ManifestResult]:
    if not manifests:
        return []
    from ..._manifests.checks import judge_manifest

    return [judge_manifest(manifest, lookups, release) for manifest in manifests]


def _no_version(identity: Identity) -> Finding:
    """Verdicts depend on the server's version, so without it there are none."""
    error = NoAnswer(f"{identity.server} gives '{one_line(identity.kubernetes_version)}' as its Kubernetes version.")
    return replace(identity.version_problem or error.as_finding(CHECK, Resource("Cluster")), check=CHECK)


def _results(
    problems: Sequence[Finding], fields: Sequence[FieldResult], manifests: Sequence[ManifestResult]
) -> Iterator[Finding | Details]:
    findings = [*problems, *(field.finding for field in fields if field.finding)]
    findings += [finding for manifest in manifests for finding in manifest.findings()]
    # One CRD that cannot be read is the problem of every field and manifest of its kind, and is reported once.
    for finding in dict.fromkeys(findings):
        # Only its message tells one field of a CRD from another.
        yield replace(finding, subject=finding.subject or finding.message)
    values = {"fields": [field.to_dict() for field in fields], "manifests": [item.to_dict() for item in manifests]}
    yield Details(values=values, reported=_REPORTED)


CRD_FIELDS = Check(
    id=CHECK,
    title="CRD fields",
    summary="Fields and manifests that the cluster's CRDs would refuse, or drop in silence.",
    decide=_decide,
    may_read=(Read(CRDS),),
    sets=("upgrade",),
    options={
        "fields": {"type": "list", "elements": "raw", "default": ["MachineConfig.spec.config.passwd"]},
        # Ansible's list type would split one path, or one YAML text, at its commas.
        "manifests": {"type": "raw"},
        "verify": {"type": "bool", "default": False},
        "namespace": {"type": "str", "default": "default"},
        "crd_files": {"type": "raw"},
        "kubernetes_version": {"type": "str"},
    },
    configure=Settings.of,
    needs_cluster=lambda settings: settings.crd_files is None,
    # A report lists each field and manifest, which says better than the options do what was looked at.
    scope=lambda _settings: (),
    variables={
        "crd_fields_required": "fields",
        "crd_fields_manifests": "manifests",
        "crd_fields_verify": "verify",
        "crd_fields_namespace": "namespace",
        "crd_fields_crd_files": "crd_files",
        "crd_fields_kubernetes_version": "kubernetes_version",
    },
    paths=("manifests", "crd_files"),
)
