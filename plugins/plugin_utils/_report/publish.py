"""The end of a run: compare, write every format, and decide whether it passes."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from .._report_folder import report_folder
from . import document, files, html, junit, markdown, metrics, reader, runner, verdict
from .compare import compared

FORMATS: dict[str, Callable[[Json], str]] = {
    files.REPORT: document.render,
    "fleet.html": html.render,
    "fleet.md": markdown.render,
    "junit.xml": junit.render,
    files.METRICS: metrics.render,
}


@dataclass(slots=True)
class Published:
    report: Json
    folder: str = ""
    files: list[str] = field(default_factory=list)
    kept: str | None = None
    problems: list[str] = field(default_factory=list)
    """Why the run fails, a sentence each."""
    failing: dict[str, str] = field(default_factory=dict)
    """The clusters that fail the run, each with the reason."""
    is_first: bool = False
    """Whether this is the first report of a rolling folder."""

    @contextmanager
    def step(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))


def publish(
    report: Json,
    folder: str | None,
    fail_on: str | None,
    previous: str | None = None,
    protect: Sequence[str] = (),
    *,
    only_new: bool = False,
    forget: Collection[str] = (),
) -> Published:
    """A mistaken option never costs the report, which may be the only account of a remediation."""
    done = Published(report, is_first=bool(previous and folder and _is_first_of_its_folder(previous, folder)))
    if previous and not done.is_first:
        with done.step():
            done.report = compared(report, reader.load(previous, "previous report"), forget)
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
        level = fail_on or verdict.default_level(report["run"])
        done.failing = verdict.failing_clusters(done.report, level, only_new=only_new)
        done.problems += filter(None, [verdict.failure(done.report, level, only_new=only_new)])
    return done


def _is_first_of_its_folder(previous: str, folder: str) -> bool:
    """A previous report may be missing only if this run is about to write it. Any other is a mistyped path."""
    folder = os.path.realpath(os.path.expanduser(folder))
    own = os.path.join(folder, files.REPORT)
    return os.path.realpath(previous) in (folder, own) and not os.path.lexists(own)
