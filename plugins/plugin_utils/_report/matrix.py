"""Fields and manifests against clusters: where can this be applied?"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...module_utils._model.data import Json
from ...module_utils._text.display import one_line
from . import words


@dataclass(frozen=True, slots=True)
class Answer:
    state: str
    """`ok`, `error`, `unknown`, or `none` when the cluster was not asked."""
    text: str
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    version: str
    answers: Mapping[str, Answer]
    fallback: Answer

    def answer(self, question: str) -> Answer:
        return self.answers.get(question, self.fallback)


@dataclass(frozen=True, slots=True)
class Matrix:
    questions: list[str]
    rows: list[Row]
    """Oldest version first, so that the release where a field arrives shows as one line across the table."""

    def having(self, question: str, state: str) -> list[Row]:
        return [row for row in self.rows if row.answer(question).state == state]

    def tally(self, question: str) -> str:
        asked = len(self.rows) - len(self.having(question, "none"))
        return f"usable on {len(self.having(question, 'ok'))} of {asked}"

    def uneven(self) -> list[str]:
        """The questions that some cluster does not answer with yes."""
        return [q for q in self.questions if any(row.answer(q).state in ("error", "unknown") for row in self.rows)]


def matrix(report: Json) -> Matrix:
    rows = [_row(name, entry) for name, entry in report["clusters"].items() if "bootstrap" not in entry]
    questions = list(dict.fromkeys(question for row in rows for question in row.answers))
    return Matrix(questions, sorted(rows, key=lambda row: _release(row.version)) if questions else [])


def answers(entry: Json) -> dict[str, Answer]:
    fields = {_field_name(item["field"]): _answer(item) for item in entry.get("fields") or ()}
    return fields | {one_line(item["name"]): _answer(item) for item in entry.get("manifests") or ()}


def _row(name: str, entry: Json) -> Row:
    found = answers(entry)
    unread = not found and entry["status"] in ("incomplete", "not_run")
    fallback = Answer("unknown", "unknown", "It was not read.") if unread else Answer("none", "not asked")
    return Row(name, words.version(entry), found, fallback)


def _answer(item: Json) -> Answer:
    state, text = {True: ("ok", "usable"), False: ("error", "not usable"), None: ("unknown", "unknown")}[
        item.get("usable")
    ]
    return Answer(state, words.spaced(item.get("verdict") or text), str(item.get("reason") or ""))


def _field_name(field: object) -> str:
    if not isinstance(field, Mapping):
        return one_line(field)
    version = f" ({field['version']})" if field.get("version") else ""
    return one_line(f"{field.get('resource')}{version} {field.get('path') or ''}")


def _release(version: str) -> tuple[bool, list[int]]:
    return not version[:1].isdigit(), [int(number) for number in re.findall(r"\d+", version)] or [10**9]
