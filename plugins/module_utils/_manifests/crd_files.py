"""Finds the CRDs that names mean in files, such as a release's extracted manifests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from .._checks.crd_fields.definition import Definition, Names, parse_definition, parse_names
from .._checks.crd_fields.fields import CRD_KIND
from .._checks.crd_fields.lookup import OPENSHIFT_GROUPS, Lookup, Wanted
from .._checks.crd_fields.problems import CHECK
from .._errors import InputError
from .._model.findings import Finding, Resource, Severity
from .documents import Document, read_documents
from .sources import Source

_FEATURE_SET = "release.openshift.io/feature-set"
_STANDARD_PROFILE = "include.release.openshift.io/self-managed-high-availability"


class CrdFiles:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.problems: list[Finding] = []
        """The files that may hold a CRD and could not be read."""
        self._copies: dict[str, list[Document]] = defaultdict(list)
        self._names: set[Names] = set()
        for source in sources:
            for document in read_documents(source, "CRD file", holding=CRD_KIND):
                if not isinstance(document, Document):
                    self.problems.append(_unreadable(document.message))
                elif document.kind == CRD_KIND:
                    self._add(document)
        if not self._names:
            cause = f" {self.problems[0].message}" if self.problems else ""
            raise InputError(f"crd_files holds no {CRD_KIND} that can be read.{cause}")

    def find(self, wanted: Collection[Wanted]) -> dict[Wanted, Lookup]:
        return {name: self._lookup(name) for name in wanted}

    def _add(self, document: Document) -> None:
        try:
            names = parse_names(document.data)
        except ValueError as error:
            self.problems.append(_invalid(document, error))
        else:
            self._names.add(names)
            self._copies[names.crd].append(document)

    def _lookup(self, name: Wanted) -> Lookup:
        definitions = []
        for crd in dict.fromkeys(names.crd for names in name.among(self._names)):
            found = _definition(crd, self._copies[crd])
            if isinstance(found, Finding):
                return Lookup(problem=found)
            definitions.append(found)
        if definitions:
            return Lookup(tuple(definitions))
        if name.group in OPENSHIFT_GROUPS:
            return Lookup(built_in=True)
        # A file that could not be read may be the one that defines it.
        return Lookup(problem=self.problems[0]) if self.problems else Lookup(likely=name.likely(self._names))


def _definition(crd: str, copies: list[Document]) -> Definition | Finding:
    """A release ships a CRD once for each feature set and cluster profile; an ordinary cluster's copy counts."""
    copies = [copy for copy in copies if "Default" in _annotation(copy, _FEATURE_SET, "Default").split(",")] or copies
    copies = [copy for copy in copies if _annotation(copy, _STANDARD_PROFILE, "") == "true"] or copies
    parsed = []
    for copy in copies:
        try:
            parsed.append(parse_definition(copy.data))
        except ValueError as error:
            return _invalid(copy, error)
        if parsed[-1] != parsed[0]:
            places = " and ".join(each.source.at(each.line()) for each in (copies[0], copy))
            raise InputError(f"crd_files defines {crd} in different ways, at {places}; give only one of them.")
    return parsed[0]


def _annotation(document: Document, key: str, default: str) -> str:
    metadata = document.data.get("metadata")
    annotations = metadata.get("annotations") if isinstance(metadata, dict) else None
    return str(annotations.get(key, default)) if isinstance(annotations, dict) else default


def _invalid(document: Document, error: ValueError) -> Finding:
    return _unreadable(f"The CRD at {document.source.at(document.line())} is not valid: {error}.")


def _unreadable(message: str) -> Finding:
    remedy = "Correct the file, or leave it out of crd_files."
    return Finding(CHECK, "unreadable_crd_file", Severity.UNKNOWN, Resource(CRD_KIND), message, remedy)
