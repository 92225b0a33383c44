"""A fleet's findings as a few problems: each symptom goes beneath its root, and roots of one kind go together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted
from .._results.entries import BOOTSTRAP
from . import states
from .words import CheckTitles, spaced

# What is known to be broken comes before what could not be seen.
_MOST_URGENT_FIRST = (Severity.ERROR, Severity.UNKNOWN, Severity.WARNING, Severity.INFO)
# How a watch ended follows from the cause, and is no other explanation.
_ENDS_OF_A_WATCH = ("watch_gave_up", "watch_timeout")


@dataclass(slots=True)
class Case:
    """One finding on one cluster, with the findings that are folded beneath it."""

    cluster: str
    finding: Json
    symptoms: list[Json] = field(default_factory=list)
    other_causes: list[Json] = field(default_factory=list)
    """The less likely causes of a failed install, when `finding` is the likeliest."""
    repeats: list[Json] = field(default_factory=list)
    """The same `unknown` from other checks. A cluster that is down fails every check with one sentence."""
    blocks_upgrade: bool = False

    @property
    def findings(self) -> list[Json]:
        return [self.finding, *self.symptoms, *self.other_causes, *self.repeats]

    @property
    def is_new(self) -> bool:
        return any(finding.get("new") for finding in self.findings)


@dataclass(slots=True)
class Problem:
    title: str
    cases: list[Case]
    severity: str
    """The worst among its cases and their symptoms."""
    blinded_checks: str = ""
    """The titles of the checks, when it is an `unknown` that several have."""

    @property
    def clusters(self) -> list[str]:
        return list(dict.fromkeys(case.cluster for case in self.cases))

    @property
    def symptom_count(self) -> int:
        return sum(len(case.symptoms) for case in self.cases)

    @property
    def new_count(self) -> int:
        return sum(bool(finding.get("new")) for finding in _findings_in(self.cases))

    @property
    def extent(self) -> str:
        where = f"on {counted(len(self.clusters), 'cluster')}"
        if self.severity == Severity.UNKNOWN:
            # The number of sentences says nothing about how much could not be seen.
            return where
        extent = f"{counted(len(self.cases), 'finding')} {where}"
        return f"{extent}, with {counted(self.symptom_count, 'symptom')}" if self.symptom_count else extent

    @property
    def only_remedy(self) -> str | None:
        remedies = {case.finding["remedy"] for case in self.cases}
        return remedies.pop() if len(remedies) == 1 else None

    def examples(self, limit: int) -> list[Case]:
        """`limit` cases, or all if there are fewer. A cluster or a remedy that is not yet shown goes first."""
        times_shown: Counter[str] = Counter()
        remedies = set()
        ranks = []
        for case in self.cases:
            is_repeated_remedy = case.finding["remedy"] in remedies
            ranks.append((times_shown[case.cluster], is_repeated_remedy))
            times_shown[case.cluster] += 1
            remedies.add(case.finding["remedy"])
        positions = sorted(range(len(self.cases)), key=ranks.__getitem__)[:limit]
        return [self.cases[position] for position in sorted(positions)]


@dataclass(frozen=True, slots=True)
class Problems:
    """Every finding of a report is in exactly one of these lists."""

    to_do: list[Problem]
    """The most urgent comes first."""
    unchecked: list[Problem]
    waived: list[Problem]
    notes: list[Problem]
    resolved: list[Problem]


def problems_of(report: Json) -> Problems:
    to_do, unchecked, waived, notes, resolved = [], [], [], [], []
    for name, entry in report["clusters"].items():
        for case in cases_of(name, entry):
            if states.of_finding(case.finding) == states.WAIVED:
                waived.append(case)
            elif case.finding["severity"] == Severity.INFO:
                notes.append(case)
            else:
                to_do.append(case)
        unchecked += _folded(name, states.not_checked_again(entry))
        waived += [
            Case(name, each) for each in entry.get("unchecked") or () if states.of_finding(each) == states.WAIVED
        ]
        resolved += _folded(name, entry.get("resolved") or [])
    titles = CheckTitles(report)
    return Problems(*(_grouped(cases, titles) for cases in (to_do, unchecked, waived, notes, resolved)))


def cases_of(name: str, entry: Json) -> list[Case]:
    cases = _folded(name, entry["findings"])
    blockers = set((entry.get("upgrade") or {}).get("blockers") or ())
    for case in cases:
        case.blocks_upgrade = any(finding.get("id") in blockers for finding in case.findings)
    return _likeliest_cause_on_top(cases)


def _folded(cluster: str, findings: list[Json]) -> list[Case]:
    # A root that is waived or only a note gathers nothing, or its symptoms would drop out of sight with it.
    faults = [finding for finding in findings if states.of_finding(finding) in (Severity.ERROR, Severity.WARNING)]
    faults_by_id = {finding["id"]: finding for finding in faults if finding.get("id")}
    cases: list[Case] = []
    symptoms: list[tuple[Json, Json]] = []
    unknowns: dict[str, Case] = {}
    for finding in findings:
        if finding["severity"] == Severity.UNKNOWN:
            sentence = repr((finding["code"], finding["message"], finding["remedy"], finding["resource"]))
            if sentence in unknowns:
                unknowns[sentence].repeats.append(finding)
            else:
                unknowns[sentence] = Case(cluster, finding)
        elif states.of_finding(finding) != states.WAIVED and (root := _root_of(finding, faults_by_id)):
            symptoms.append((finding, root))
        else:
            cases.append(Case(cluster, finding))
    cases_by_id = {case.finding.get("id"): case for case in cases if states.of_finding(case.finding) != states.WAIVED}
    for symptom, root in sorted(symptoms, key=lambda pair: _urgency(pair[0]["severity"])):
        cases_by_id[root["id"]].symptoms.append(symptom)
    return [*cases, *unknowns.values()]


def _root_of(finding: Json, faults_by_id: dict[str, Json]) -> Json | None:
    """None for a finding whose cause is not among the faults, and for one whose causes go round in a circle."""
    root, passed = None, set()
    cause = finding.get("caused_by")
    while cause in faults_by_id:
        if cause in passed:
            return None
        passed.add(cause)
        root = faults_by_id[cause]
        cause = root.get("caused_by")
    return root


def _likeliest_cause_on_top(cases: list[Case]) -> list[Case]:
    """A diagnosis gives an error for each cause that it suspects, the likeliest first."""
    causes = [case for case in cases if _is_cause_of_install(case.finding)]
    if len(causes) < 2:
        return cases
    for case in causes[1:]:
        folded = causes[0].symptoms if case.finding["code"] in _ENDS_OF_A_WATCH else causes[0].other_causes
        folded.append(case.finding)
    return [causes[0], *(case for case in cases if not _is_cause_of_install(case.finding))]


def _is_cause_of_install(finding: Json) -> bool:
    return bool(finding["check"] == BOOTSTRAP and states.of_finding(finding) == Severity.ERROR)


def _grouped(cases: Iterable[Case], titles: CheckTitles) -> list[Problem]:
    by_kind: dict[tuple[str, str, str], list[Case]] = {}
    for case in cases:
        finding = case.finding
        # A missing right or a thin gather blinds many checks at once, and is put right once.
        check = "" if finding["severity"] == Severity.UNKNOWN else finding["check"]
        by_kind.setdefault((finding["severity"], check, finding["code"]), []).append(case)
    return sorted((_problem(alike, titles) for alike in by_kind.values()), key=_rank)


def _findings_in(cases: list[Case]) -> Iterator[Json]:
    for case in cases:
        yield from case.findings


def _problem(cases: list[Case], titles: CheckTitles) -> Problem:
    cases = sorted(cases, key=lambda case: (not case.is_new, -len(case.symptoms)))
    findings = list(_findings_in(cases))
    first, severity = findings[0], min((finding["severity"] for finding in findings), key=_urgency)
    if severity == Severity.UNKNOWN and len({finding["check"] for finding in findings}) > 1:
        return Problem(f"Several checks: {spaced(first['code'])}", cases, severity, titles.of_checks(findings))
    return Problem(titles.of_finding(first), cases, severity)


def _rank(problem: Problem) -> tuple[int, bool, int, int]:
    """By severity; then what has consequences; then the number of clusters, and of findings."""
    has_consequences = any(case.symptoms or case.blocks_upgrade for case in problem.cases)
    size = len(problem.cases) + problem.symptom_count
    return _urgency(problem.severity), not has_consequences, -len(problem.clusters), -size


def _urgency(severity: str) -> int:
    return _MOST_URGENT_FIRST.index(Severity(severity))
