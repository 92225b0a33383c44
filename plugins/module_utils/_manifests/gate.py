"""The manifests of one run: read once, and then judged by the schemas that a cluster or some files give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .._checks.crd_fields.built_ins import find_built_ins
from .._checks.crd_fields.lookup import Lookup, Wanted
from .._checks.crd_fields.releases import NEWEST, Release
from .._model.findings import Finding
from .._model.source import Server
from .judging import judge_manifest
from .kinds import Kinds, OwnCrds, is_built_in
from .results import ManifestResult
from .summary import summarize


@dataclass(frozen=True, slots=True)
class Gate:
    results: list[ManifestResult]
    rendered: bool

    @property
    def wanted(self) -> set[Wanted]:
        """The kinds whose CRDs must be looked up."""
        kinds = {document.wanted for result in self.results for document in result.documents()}
        return {kind for kind in kinds if not kind.is_kubernetes}

    def kinds(
        self, crds: Mapping[Wanted, Lookup], release: Release | None, server: Server | None, target_version: str | None
    ) -> Kinds:
        """Without a server, built-in kinds have no schemas."""
        documents = [document for result in self.results for document in result.documents()]
        apis = {document.api for document in documents if is_built_in(document, crds)}
        built_in = find_built_ins(server, apis) if server else {}
        return Kinds(OwnCrds(self.results), crds, release or NEWEST, built_in, target_version)

    def judged(self, kinds: Kinds) -> Gate:
        return replace(self, results=[judge_manifest(result, kinds) for result in self.results])

    def findings(self) -> list[Finding]:
        own = [finding for result in self.results for finding in result.findings()]
        return [*own, *summarize(self.results, self.rendered)]
