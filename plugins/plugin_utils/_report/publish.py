"""The end of a run: compare, write every format, and decide whether it passes."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...module_utils._errors import InputError
from ...module_utils._findings import Json
from .._report_folder import report_folder
from . import files, verdict


@dataclass(slots=True)
class Published:
    report: Json
    folder: str = ""
    files: list[str] = field(default_factory=list)
    kept: str | None = None
    problems: list[str] = field(default_factory=list)
    """Why the run fails, a sentence each."""


def publish(
    report: Json, folder: str | None, fail_on: str, previous: str | None = None, protect: Sequence[str] = ()
) -> Published:
    """A mistaken option never costs the report, which may be the only account of a remediation."""
    done = Published(report)
    try:
        failure = verdict.failure(report, fail_on)
    except InputError as error:
        failure = str(error)
    try:
        done.folder = report_folder(folder)
        done.kept = files.keep(done.folder, [*protect, *filter(None, [previous])])
        files.write(done.folder, files.REPORT, json.dumps(done.report, indent=2) + "\n")
        done.files.append(files.REPORT)
    except InputError as error:
        done.problems.append(str(error))
    done.problems += filter(None, [failure])
    return done
