"""The work of journal_info."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator

from ...module_utils._errors import FleetwardError, InputError
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import counted
from ...module_utils._text.files import MIB
from ...module_utils._validation import validate
from .._paths import locate
from .causes import listed
from .diagnosis import diagnose, failure, finding
from .options import SHARED_SPEC, build_engine
from .saved import Saved
from .text import MAX_LINE

SPEC: dict[str, Json] = {
    **SHARED_SPEC,
    "path": {"type": "str", "required": True},
    "show": {"type": "bool", "default": False},
    "max_expanded_mib": {"type": "int", "default": 4096},
}


def journal_info(args: Json, playbook_dir: str = ".", say: Callable[[str], None] = print) -> Json:
    try:
        params = validate(args, SPEC, "journal_info")
        if not params["path"].strip() or "\0" in params["path"]:
            raise InputError("path must name a saved log, a folder or a gather bundle.")
        engine = build_engine(params, playbook_dir)
        with tempfile.TemporaryDirectory(prefix="fleetward-bundle-") as scratch:
            saved = Saved(locate(params["path"], playbook_dir), params["max_expanded_mib"] * MIB, scratch)
            for entries in saved.entries():
                engine.feed(entries)
    except FleetwardError as error:
        return failure(str(error))
    result = {**diagnose(engine), "files": saved.files}
    if saved.unread:
        message = f"Not everything was read: {listed(saved.unread)}."
        result["findings"].append(finding("file_unread", Severity.UNKNOWN, message, "Save or gather it again."))
    if saved.overlong:
        message = f"Only the first {MAX_LINE // MIB} MiB of {counted(saved.overlong, 'longer line')} was read."
        remedy = "Check that the log has kept its line ends."
        result["findings"].append(finding("line_too_long", Severity.UNKNOWN, message, remedy))
    if params["show"]:
        for line in _for_reading(result):
            say(line)
    return result


def _for_reading(result: Json) -> Iterator[str]:
    yield from result["lines"]
    yield "Read {read} lines, and folded {folded}.".format(**result["stats"])
    for number, cause in enumerate(result["causes"], 1):
        yield f"Cause {number}, {cause['id']}: {cause['summary']}"
        yield from (f"  Evidence: {line}" for line in cause["evidence"])
        yield f"  Remedy: {cause['remedy']}"
    yield result["summary"]
