"""An option's files, folders, texts and dicts, each with a label that is the same wherever the task runs."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from .._errors import InputError
from .._model.data import Json
from .._text.display import one_line

MAX_FILES = 20_000
_SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True, slots=True)
class Source:
    label: str
    path: str | None = None
    content: str | Json | None = field(default=None, repr=False)

    @property
    def has_lines(self) -> bool:
        return not isinstance(self.content, dict)

    def at(self, line: int | None) -> str:
        return f"{self.label}:{line}" if line else self.label


def find_sources(value: Any, option: str) -> list[Source]:
    """Raises InputError for a path that is not there, or a folder with nothing to read. A file is listed once."""
    entries = [] if value is None else value if isinstance(value, list) else [value]
    found: dict[str, Source] = {}
    for index, entry in enumerate(entries):
        for source in _sources(entry, f"{option}[{index}]"):
            found.setdefault(os.path.realpath(source.path) if source.path else source.label, source)
            if len(found) > MAX_FILES:
                raise InputError(f"{option} holds more than the limit of {MAX_FILES:,} files.")
    uses = Counter(source.label for source in found.values())
    return [
        replace(source, label=one_line(source.path, 1000)) if uses[source.label] > 1 else source
        for source in found.values()
    ]


def _sources(entry: Any, label: str) -> Iterator[Source]:
    if isinstance(entry, dict) or (isinstance(entry, str) and "\n" in entry):
        yield Source(label, content=entry)
        return
    if not isinstance(entry, str) or not entry.strip():
        raise InputError(f"{label} must be a path, a dict, or YAML text of several lines.")
    path = os.path.abspath(os.path.expanduser(entry)) if "\0" not in entry else ""
    if os.path.isdir(path):
        yield from _folder(path, label)
    elif os.path.exists(path):
        yield Source(one_line(os.path.basename(path)), path)
    elif not path or "{" in entry or ": " in entry:
        raise InputError(f"{label} is no file; text on a single line must be given as a dict, as from_yaml makes.")
    else:
        raise InputError(f"The path {one_line(path, 1000)} in {label} does not exist.")


def _folder(root: str, label: str) -> Iterator[Source]:
    def refuse(error: OSError) -> None:
        raise InputError(f"The folder {one_line(error.filename)} in {label} cannot be read: {error.strerror}.")

    visited = set()
    empty = True
    for folder, subfolders, files in os.walk(root, onerror=refuse, followlinks=True):
        visited.add(os.path.realpath(folder))
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and os.path.realpath(os.path.join(folder, name)) not in visited
        )
        for name in sorted(files):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                empty = False
                path = os.path.join(folder, name)
                yield Source(one_line(os.path.relpath(path, os.path.dirname(root)), 1000), path)
    if empty:
        raise InputError(f"The folder {one_line(root, 1000)} in {label} holds no .yaml, .yml or .json file.")
