"""fleet.md: a summary that fits in a ticket. What it leaves out, it counts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted, one_line
from . import words
from .grid import grid
from .groups import Group, described, groups
from .matrix import matrix
from .unmade import unmade

_ROWS = 100
_EXAMPLES = 10
_NAMES = 20
# Markup, and what trackers turn into links, mentions, issue references, emoji or mathematics.
_SPECIAL = re.compile(r"[\\`*\[\]<>&|~@#$]|(?<![^\W_])_|_(?![^\W_])|://|(?<!\d):[\w+-]+:|www\.", re.IGNORECASE)


def render(report: Json) -> str:
    found = groups(report)
    parts = [
        f"# {_text(words.title(report))}",
        _text(" ".join([f"Generated {words.when(report['generated_at'])}.", *words.summary(report)])),
        *_clusters(report),
        *_section("Needs attention", (group for group in found if group.severity != Severity.INFO)),
        *_matrix(report),
        *_bootstraps(report),
        *_skipped(report),
        *_section("Resolved", groups(report, "resolved"), brief=True),
        *_section("Not checked again", groups(report, "unchecked"), brief=True),
        *_section("Notes", (group for group in found if group.severity == Severity.INFO), brief=True),
    ]
    if absent := report.get("comparison", {}).get("absent"):
        parts.append(f"In the earlier report, but not in this one: {_names(absent)}.")
    return "\n\n".join(parts) + "\n"


def _clusters(report: Json) -> Iterator[str]:
    table = grid(report)
    rows = [
        [
            _code(row.name),
            *map(_text, (words.spaced(row.status), row.version, *(c.text for c in row.cells), row.changes)),
        ]
        for row in table.rows
    ]
    yield from _table(["Cluster", "Status", "Version", *words.check_titles(table.checks), "Changes"], rows)


def _section(heading: str, found: Iterable[Group], brief: bool = False) -> list[str]:
    parts = ["\n".join(map(_brief, found))] if brief else [part for group in found for part in _full(group)]
    return [f"## {heading}", *parts] if any(parts) else []


def _brief(group: Group) -> str:
    return f"- **{_text(group.title)}** ({group.extent}): {_names(list(group.by_cluster))}"


def _full(group: Group) -> Iterator[str]:
    yield f"### {group.severity.capitalize()}: {_text(group.title)}"
    yield f"{group.extent}: {_names(list(group.by_cluster))}"
    sample = group.sample(_EXAMPLES, each=5)
    for remedy, items in sample.items():
        yield "\n".join(
            f"- {_code(name)}: {'**new** ' if finding.get('new') else ''}{_text(described(finding))}"
            for name, finding in items
        )
        yield f"**Remedy:** {_text(remedy)}"
    if left := group.count - sum(map(len, sample.values())):
        yield f"fleet.html has {left} more."


def _matrix(report: Json) -> Iterator[str]:
    table = matrix(report)
    if table.questions:
        yield "## CRD fields and manifests"
        rows = [
            [
                _code(question),
                *(
                    _names([row.name for row in found], {row.name: row.version for row in found})
                    for found in (table.having(question, state) for state in ("ok", "error", "unknown"))
                ),
            ]
            for question in dict.fromkeys([*table.uneven(), *table.questions])
        ]
        yield from _table(["Field or manifest", "Usable on", "Not usable on", "Unknown on"], rows)


def _bootstraps(report: Json) -> Iterator[str]:
    rows = [
        [_code(name), *(_text(words.spaced(entry["bootstrap"].get(key) or "")) for key in ("status", "stage"))]
        for name, entry in report["clusters"].items()
        if entry.get("bootstrap")
    ]
    if rows:
        yield "## Bootstraps"
        yield from _table(["Host", "Status", "Last milestone"], rows)


def _skipped(report: Json) -> Iterator[str]:
    reasons, rest = unmade(report, _NAMES)
    if reasons:
        yield "## Skipped or not made"
        yield "\n".join(
            f"- **{item.count} {item.outcome}** on {_names(list(item.by_cluster))}: {_text(item.reason)}"
            for item in reasons
        )
    if rest:
        yield rest


def _table(titles: list[str], rows: list[list[str]]) -> Iterator[str]:
    lines = [titles, ["---"] * len(titles), *rows[:_ROWS]]
    yield "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
    if len(rows) > _ROWS:
        yield f"fleet.html has {counted(len(rows) - _ROWS, 'more row')}."


def _names(names: list[str], notes: dict[str, str] | None = None) -> str:
    shown = [_code(name) + (f" ({_text(notes[name])})" if notes and notes[name] else "") for name in names[:_NAMES]]
    return ", ".join(shown) + (f" and {len(names) - _NAMES} more" if len(names) > _NAMES else "")


def _text(text: str) -> str:
    """Any word that could be taken for markup becomes code, which also reads well where nothing renders it."""
    return " ".join(_code(word) if _SPECIAL.search(word) else word for word in one_line(text, 1200).split())


def _code(text: str) -> str:
    text = one_line(text, 1200) or "-"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
