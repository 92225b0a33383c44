"""The end of a run: compare, write every format, and decide whether it passes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from .._report_folder import report_folder
from . import document, files, html, junit, markdown, reader, runner, verdict
from .compare import compared

FORMATS: dict[str, Callable[[Json], str]] = {
    files.REPORT: document.render,
    "fleet.html": html.render,
    "fleet.md": markdown.render,
    "junit.xml": junit.render,
}


@dataclass(slots=True)
class Published:
    report: Json
    folder: str = ""
    files: list[str] = field(default_factory=list)
    kept: str | None = None
    problems: list[str] = field(default_factory=list)
    """Why the run fails, a sentence each."""

    @contextmanager
    def step(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))


def publish(
    report: Json, folder: str | None, fail_on: str | None, previous: str | None = None, protect: Sequence[str] = ()
) -> Published:
    """A mistaken option never costs the report, which may be the only account of a remediation."""
    done = Published(report)
    if previous:
        with done.step():
            done.report = compared(report, reader.load(previous, "previous report"))
    with done.step():
        done.folder = report_folder(folder)
        done.kept = files.keep(done.folder, [*protect, *filter(None, [previous])])
        for name, render in FORMATS.items():
            files.write(done.folder, name, render(done.report))
            done.files.append(name)
    if done.folder and (artifacts := runner.artifacts_folder()):
        with done.step():
            runner.send_back(done.folder, done.files, artifacts)
    with done.step():
        done.problems += filter(None, [verdict.failure(report, fail_on or verdict.default_level(report["run"]))])
    return done
