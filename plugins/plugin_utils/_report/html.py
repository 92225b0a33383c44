"""fleet.html: one page that needs nothing else, and reads without JavaScript too. Its parts are in page/."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from ...module_utils._model.data import Json
from ...module_utils._text.display import counted, one_line
from . import timeline, words
from .grid import grid
from .groups import groups
from .matrix import matrix

PAGE_ROWS = 25
"""A long table starts with this many rows, so that the browser lays out little whatever the size of the fleet."""

_FOLDER = Path(__file__).with_name("page")
_COLUMNS = 8
_OUTCOME_ORDER = ("failed", "conflict", "skipped", "planned", "applied", "gone")


def render(report: Json) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = ((_FOLDER / name).read_text(encoding="utf-8") for name in ("style.css", "script.js"))
    table = matrix(report)
    actions = [(name, action) for name, entry in report["clusters"].items() for action in entry["actions"]]
    return environment.get_template("page.html.j2").render(
        report=report,
        comparison=report.get("comparison"),
        # Rows name their cluster by number, which no cluster's name can imitate.
        numbers={name: number for number, name in enumerate(report["clusters"])},
        grid=grid(report),
        matrix=table,
        questions=table.questions if len(table.questions) <= _COLUMNS else table.uneven(),
        groups={key: groups(report, key) for key in ("findings", "resolved", "unchecked")},
        actions=sorted(actions, key=lambda item: _OUTCOME_ORDER.index(item[1]["outcome"])),
        bootstraps={name: entry["bootstrap"] for name, entry in report["clusters"].items() if entry.get("bootstrap")},
        page_rows=PAGE_ROWS,
        words=words,
        counted=counted,
        steps=timeline.steps,
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'",
    )


def _shown(value: object) -> object:
    if type(value) is str and not value.isprintable():
        return one_line(value, 100_000)
    return "" if value is None else value


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
