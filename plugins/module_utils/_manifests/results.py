"""What is said about one document of the manifests, as a result and as findings."""

from __future__ import annotations

from dataclasses import dataclass

from .._checks.crd_fields.lookup import Wanted
from .._checks.crd_fields.paths import show
from .._checks.crd_fields.problems import CHECK, Problem
from .._model.data import Json
from .._model.findings import Finding, Resource, Severity
from .._text.display import counted, one_line
from .documents import Document, Unreadable
from .sources import Source


@dataclass(frozen=True, slots=True)
class ManifestResult:
    source: Source
    line: int | None
    document: Document | None = None
    crd: str | None = None
    problems: tuple[Problem, ...] = ()
    gap: Finding | None = None
    """Why the document was not checked, or not verified."""
    caveat: str = ""
    verified: bool = False
    disagreements: tuple[str, ...] = ()

    @property
    def wanted(self) -> Wanted | None:
        """The kind whose CRD must be looked up, if any."""
        return self.document.wanted if self.document and not self.document.wanted.is_kubernetes else None

    @property
    def name(self) -> str:
        if self.document is None:
            return self.source.at(self.line)
        name = self.document.metadata("name") or self.document.metadata("generateName")
        return f"{self.source.at(self.line)} {self.document.kind}" + (f"/{one_line(name, 253)}" if name else "")

    @property
    def resource(self) -> Resource:
        if self.document is None:
            return Resource("File", name=self.source.label)
        namespace, name = (self.document.metadata(key) for key in ("namespace", "name"))
        return Resource(self.document.kind, namespace and one_line(namespace, 253), name and one_line(name, 253))

    def findings(self) -> list[Finding]:
        found = [
            Finding(
                CHECK,
                problem.code.value,
                problem.severity,
                self.resource,
                f"{self.source.at(self._line(problem))}: {problem.message}",
                problem.remedy(self.crd or ""),
            )
            for problem in self.problems
        ]
        remedy = "Trust the server: webhooks and validation rules act beyond the schema."
        for text in self.disagreements:
            message = f"{self.source.at(self.line)}: {text}"
            found.append(Finding(CHECK, "verify_disagrees", Severity.WARNING, self.resource, message, remedy))
        return [*found, self.gap] if self.gap else found

    def to_dict(self) -> Json:
        errors = [problem for problem in self.problems if problem.severity is Severity.ERROR]
        if errors:
            more = f" There {'is' if len(errors) == 2 else 'are'} {counted(len(errors) - 1, 'more problem')}."
            reason = errors[0].message + (more if errors[1:] else "")
            verdict, usable, remedy = errors[0].code.value, False, errors[0].remedy(self.crd or "")
        elif self.gap:
            verdict = "unknown" if self.gap.severity is Severity.UNKNOWN else "not_checked"
            usable, reason, remedy = None, self.gap.message, self.gap.remedy
        else:
            verdict, usable, reason, remedy = "accepted", True, self._why_usable(), None
        return {
            "name": self.name,
            "file": self.source.path,
            "line": self.line,
            "resource": self.resource.to_dict() if self.document else None,
            "crd": self.crd,
            "verdict": verdict,
            "usable": usable,
            "reason": reason,
            "remedy": remedy,
            "verified": self.verified,
            "disagreements": list(self.disagreements),
            "problems": [self._problem(problem) for problem in self.problems],
        }

    def _why_usable(self) -> str:
        reason = "A dry run shows that the server stores it." if self.verified else f"It fits {self.crd}.{self.caveat}"
        warnings = [problem.message for problem in self.problems if problem.severity is Severity.WARNING]
        return " ".join([reason, *warnings[:1]])

    def _line(self, problem: Problem) -> int | None:
        return self.document.line(problem.path) if self.document else None

    def _problem(self, problem: Problem) -> Json:
        return {
            "path": show(problem.path),
            "line": self._line(problem),
            "code": problem.code.value,
            "severity": problem.severity.value,
            "message": problem.message,
            "suggestion": problem.suggestion,
        }


def unreadable(entry: Unreadable) -> ManifestResult:
    resource = Resource("File", name=entry.source.label)
    gap = Finding(CHECK, "unreadable_manifest", Severity.UNKNOWN, resource, entry.message, "Correct it, and run again.")
    return ManifestResult(entry.source, entry.line, gap=gap)


def empty(source: Source) -> ManifestResult:
    message = f"The manifest {source.label} holds no objects."
    remedy = "Check the step that writes it, or leave it out."
    gap = Finding(CHECK, "empty_manifest", Severity.WARNING, Resource("File", name=source.label), message, remedy)
    return ManifestResult(source, None, gap=gap)
