"""What can be wrong with a field, how much it matters, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from ..._model.findings import Severity
from ..._text.display import one_line
from ..._text.spelling import closest
from .paths import Path, keys_of, show

CHECK = "crd_fields"


class Code(StrEnum):
    CLIENT_REJECTED = "client_rejected"
    PRUNED = "pruned"
    STATUS_ONLY = "status_only"
    LOST_IN_STORAGE = "lost_in_storage"
    NOT_SERVED = "not_served"
    CRD_MISSING = "crd_missing"
    WRONG_TYPE = "wrong_type"
    NOT_IN_ENUM = "not_in_enum"
    REQUIRED = "required"
    INVALID = "invalid"
    NULL_DROPPED = "null_dropped"
    IGNORED = "ignored"
    SUSPECT = "suspect"
    AMBIGUOUS = "ambiguous"
    SERVER_DROPPED = "server_dropped"
    SERVER_REFUSED = "server_refused"
    SERVER_CHANGED = "server_changed"


REFUSALS = frozenset({Code.WRONG_TYPE, Code.NOT_IN_ENUM, Code.REQUIRED, Code.INVALID})
DROPS = frozenset({Code.PRUNED, Code.STATUS_ONLY, Code.LOST_IN_STORAGE, Code.NULL_DROPPED, Code.IGNORED})

_MILD = {
    Code.NULL_DROPPED: Severity.WARNING,
    Code.SERVER_CHANGED: Severity.WARNING,
    Code.AMBIGUOUS: Severity.WARNING,
    Code.IGNORED: Severity.INFO,
    Code.SUSPECT: Severity.INFO,
}
_REMEDIES = {
    Code.CLIENT_REJECTED: "Upgrade to a release whose CRD declares the field, or apply it with --validate=false.",
    Code.PRUNED: "Correct or remove the field, or upgrade to a release whose CRD has it. Operators undo CRD edits.",
    Code.STATUS_ONLY: "Leave status out, or write it through the status subresource.",
    Code.LOST_IN_STORAGE: "Use only fields that the storage version has, or upgrade the operator that owns the CRD.",
    Code.NOT_SERVED: "Use a version that is served, or upgrade the operator that owns the CRD.",
    Code.CRD_MISSING: "Check the name, or install the operator or capability that provides the kind.",
    Code.WRONG_TYPE: "Give a value of the declared type. In YAML, quotes make a string of a number or a boolean.",
    Code.NOT_IN_ENUM: "Use one of the listed values, in the same letter case.",
    Code.REQUIRED: "Add the field.",
    Code.INVALID: "Correct the value.",
    Code.NULL_DROPPED: "Give the field a value or leave it out, and check the indentation of the lines after it.",
    Code.IGNORED: "Nothing is lost; you can leave the field out.",
    Code.SUSPECT: "Check that the field is written as you meant it.",
    Code.AMBIGUOUS: "Quote the letter, or render the template, so that every tool sends what you mean.",
    Code.SERVER_DROPPED: "Look at the admission and conversion webhooks for this kind.",
    Code.SERVER_REFUSED: "Run oc apply --dry-run=server on the manifest to read the server's own words.",
    Code.SERVER_CHANGED: "Look at the admission and conversion webhooks for this kind.",
}

_MACHINE_CONFIGS = "machineconfigs.machineconfiguration.openshift.io"
_KNOWN_GAPS = {
    (_MACHINE_CONFIGS, ("spec", "config", "passwd")): (
        "Upgrade the cluster: the CRD has passwd from the OpenShift 4.2 errata RHBA-2020:0523 on."
    ),
    (_MACHINE_CONFIGS, ("spec", "config", "passwd", "users", "passwordHash")): (
        "Upgrade to OpenShift 4.13 or later, whose CRD has passwordHash."
    ),
}


@dataclass(frozen=True, slots=True)
class Problem:
    code: Code
    path: Path
    predicate: str
    """What happens, to follow the path; or a whole clause when the path is empty. It never holds a value."""
    suggestion: str | None = None
    in_storage: bool = False
    """It comes from the storage version's schema, which is applied after validation."""

    @property
    def severity(self) -> Severity:
        return _MILD.get(self.code, Severity.ERROR)

    @property
    def message(self) -> str:
        ending = f"; did you mean '{one_line(self.suggestion)}'?" if self.suggestion else "."
        return f"{show(self.path)} {self.predicate}{ending}".lstrip()

    def remedy(self, crd: str, asked: tuple[str, ...] = ()) -> str:
        """`asked` is the field that the user needs, where that lies below this problem."""
        here = keys_of(self.path)
        gaps = [
            remedy
            for (name, gap), remedy in _KNOWN_GAPS.items()
            if name == crd and gap[: len(here)] == here and (asked or here)[: len(gap)] == gap
        ]
        return " ".join(gaps) if gaps and self.code in (Code.PRUNED, Code.CLIENT_REJECTED) else _REMEDIES[self.code]


def likely_key(path: Path, siblings: Iterable[str]) -> str | None:
    """The declared key that the last one of `path` probably misspells."""
    return closest(str(path[-1]), siblings)
