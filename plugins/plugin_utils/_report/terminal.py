"""The table that closes a run: a row for each cluster, then what needs attention."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import one_line
from . import words
from .grid import Grid, grid
from .groups import Group, described, groups
from .matrix import Matrix, matrix
from .unmade import unmade
from .verdict import listing

Paint = Callable[[str, str], str]
"""Colours text for a status or a severity."""

_EXAMPLES = 6
_NAMES = 8


def render(report: Json, width: int = 120, paint: Paint = lambda text, _state: text) -> str:
    lines = [words.title(report), "", *_table(grid(report), paint), "", *words.summary(report)]
    if len(report["clusters"]) > 1 and (gaps := list(_gaps(matrix(report), width))):
        lines += ["", "Where it can be applied", *gaps]
    if attention := [group for group in groups(report) if group.severity != Severity.INFO]:
        lines += ["", "Needs attention"]
    for group in attention:
        lines += ["", f"{paint(group.severity.upper(), group.severity)}  {group.title} ({group.extent})"]
        lines += _details(group, width)
    if skipped := list(_skipped(report, width)):
        lines += ["", "Skipped or not made", *skipped]
    if resolved := groups(report, "resolved"):
        lines += ["", "Resolved", *(f"  {group.title} ({group.extent})" for group in resolved)]
    return "\n".join(lines)


def _table(table: Grid, paint: Paint) -> Iterator[str]:
    """The worst clusters come last, where they are still on the screen when the fleet is large."""
    titles = ["Cluster", "Status", "Version", "Platform", *words.check_titles(table.checks), "Changes"]
    body = [
        [
            (one_line(row.name), ""),
            (row.status, row.status),
            (row.version, ""),
            (row.platform, ""),
            *((cell.text, cell.state) for cell in row.cells),
            (row.changes, ""),
        ]
        for row in sorted(table.rows, key=lambda row: row.weight)
    ]
    used = [column for column in range(len(titles)) if any(row[column][0] for row in body)]
    rows = [[(title.upper(), "") for title in titles], *body]
    widths = {column: max(len(row[column][0]) for row in rows) for column in used}
    for row in rows:
        cells = ((row[column][0] or "-", row[column][1], widths[column]) for column in used)
        yield "  ".join(paint(text, state) + " " * (width - len(text)) for text, state, width in cells).rstrip()


def _gaps(table: Matrix, width: int) -> Iterator[str]:
    refused = [question for question in table.questions if table.having(question, "error")]
    for question in refused[:_NAMES]:
        names = [f"{row.name} ({row.version})" if row.version else row.name for row in table.having(question, "error")]
        yield _wrapped(f"{question}: {table.tally(question)}; not on {listing(names)}", width)
    if len(refused) > _NAMES:
        yield f"  ... and {len(refused) - _NAMES} more"


def _details(group: Group, width: int) -> Iterator[str]:
    sample = group.sample(_EXAMPLES, each=2)
    shown = [name for items in sample.values() for name, _ in items]
    for number, (remedy, items) in enumerate(sample.items(), 1):
        for name, finding in items:
            yield _wrapped(f"{name}: {'(new) ' if finding.get('new') else ''}{described(finding)}", width)
        if number == len(sample) and group.count > len(shown):
            others = [name for name in group.by_cluster if name not in shown]
            where = f", also on {listing(others, _NAMES)}" if others else ""
            yield _wrapped(f"... and {group.count - len(shown)} more{where}", width)
        if remedy:
            yield _wrapped(f"Remedy: {remedy}", width)


def _skipped(report: Json, width: int) -> Iterator[str]:
    reasons, rest = unmade(report, _NAMES)
    for item in reasons:
        yield _wrapped(f"{item.count} {item.outcome} on {listing(list(item.by_cluster))}: {item.reason}", width)
    if rest:
        yield _wrapped(rest, width)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(
        one_line(text, 1200),
        width,
        initial_indent="  ",
        subsequent_indent="      ",
        break_long_words=False,
        break_on_hyphens=False,
    )
