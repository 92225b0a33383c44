"""The reports of an inventory's slices, found and joined into the report that one run would have given."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from .._results.entries import Status, not_run, status_of, with_duplicates_noted
from . import document, reader, words
from .compare import DUPLICATE, uncompared
from .files import REPORT
from .verdict import listing

_BOOTSTRAP_RUNS = ("watch_bootstrap", "diagnose_bootstrap")

Slice = Json | InputError
"""A slice's report, or why it could not be read."""


@dataclass(frozen=True, slots=True)
class Merged:
    report: Json
    warnings: list[str]


def find(patterns: Iterable[str], output: str | None) -> list[str]:
    """The files in files, folders and globs. A search passes over `output`, which may hold an earlier merge."""
    own = os.path.realpath(os.path.join(os.path.expanduser(output), REPORT)) if output else None
    paths = []
    for pattern in patterns:
        matches = [pattern] if os.path.lexists(pattern) else sorted(glob.glob(pattern, recursive=True))
        found = [path for match in matches for path in _below(match) if os.path.realpath(path) != own]
        paths += found or [os.path.join(pattern, REPORT) if os.path.isdir(pattern) else pattern]
    return list({os.path.realpath(path): path for path in paths}.values())


def _below(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    return sorted(os.path.join(folder, REPORT) for folder, _, names in os.walk(path) if REPORT in names)


def read(paths: Iterable[str]) -> Iterator[Slice]:
    for path in paths:
        try:
            yield reader.load(path, "slice's report")
        except InputError as error:
            yield error


def merge(slices: Iterable[Slice], groups: Mapping[str, Sequence[str]], now: datetime) -> Merged:
    """`groups` is the whole inventory, which alone can tell that a slice was lost."""
    everything = list(slices)
    warnings = list(dict.fromkeys(str(item) for item in everything if isinstance(item, InputError)))
    reports = sorted((item for item in everything if isinstance(item, dict)), key=_time)
    newest: Json = reports[-1] if reports else {"run": "audit", "check_mode": False}
    expected = groups.get("openshift_bootstrap" if newest["run"] in _BOOTSTRAP_RUNS else "openshift_clusters", ())
    alike = [report for report in reports if words.title(report) == words.title(newest)]
    if others := sorted({words.title(report) for report in reports} - {words.title(newest)}):
        warnings.append(f"The newest slice is a {words.title(newest)}; slices of {listing(others)} are left out.")
    if not expected:
        if warnings or not reports:
            raise InputError(" ".join([*warnings, "There is no inventory to tell which clusters the slices lack."]))
        warnings.append("The inventory has none of these hosts, so a lost slice cannot be noticed.")
    entries, repeated = _entries(alike)
    if repeated:
        warnings.append(f"More than one slice has {listing(repeated)}; the newest is used.")
    lost = not_run("No slice reported on this cluster.", "Run its slice again, and merge again.")
    clusters = with_duplicates_noted({name: entries.get(name, lost) for name in (*expected, *sorted(entries))})
    # The age of an approved plan is judged by this time, so it is that of the oldest part.
    oldest = _time(alike[0]) if alike else now
    return Merged(document.build(clusters, newest["run"], newest["check_mode"], oldest), warnings)


def _time(report: Json) -> datetime:
    return document.moment(report["generated_at"]) or datetime.min.replace(tzinfo=UTC)


def _entries(oldest_first: list[Json]) -> tuple[dict[str, Json], list[str]]:
    entries: dict[str, Json] = {}
    repeated = {}
    for report in oldest_first:
        for name, entry in report["clusters"].items():
            if name in entries and entries[name]["status"] != Status.NOT_RUN:
                repeated[name] = True
                if entry["status"] == Status.NOT_RUN:
                    continue
            entries[name] = _on_its_own(entry)
    return entries, list(repeated)


def _on_its_own(entry: Json) -> Json:
    """Without what depends on the other clusters of its slice, or on the report that the slice was compared with."""
    entry = uncompared(entry)
    findings = [finding for finding in entry["findings"] if finding["code"] != DUPLICATE]
    status = status_of(findings).value if entry["status"] == Status.FINDINGS else entry["status"]
    return {**entry, "status": status, "findings": findings}
