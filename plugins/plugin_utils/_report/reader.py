"""An earlier fleet.json, read back and checked, so that what is made from it can trust its shape."""

from __future__ import annotations

import json
from typing import Any

from ...module_utils._engine.approval import FORMAT_VERSIONS
from ...module_utils._errors import InputError
from ...module_utils._model.change import Outcome
from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import one_line
from ...module_utils._text.files import MIB, read_text
from .._results.entries import Status
from .document import moment
from .files import report_file

MAX_BYTES = 512 * MIB

# A shape is a type, a set of allowed values, a list of one shape, or a dict of shapes. A key ending in ? may be absent
# or null.
_RESOURCE = {"kind": str, "namespace?": str, "name?": str}
_FINDING = {
    "id?": str,
    "check": str,
    "code": str,
    "severity": set(Severity),
    "resource": _RESOURCE,
    "message": str,
    "remedy": str,
}
_CAUSE = {"evidence?": [str]}
_ENTRY = {
    "status": set(Status),
    "cluster": {"id?": str},
    "checks": [str],
    "examined?": dict,
    "findings": [_FINDING],
    "actions": [{"verb": str, "resource": _RESOURCE, "reason": str, "outcome": set(Outcome), "labels?": dict}],
    "fields?": [{"field": object, "usable?": bool}],
    "manifests?": [{"name": object, "usable?": bool}],
    "bootstrap?": {"status": str, "timeline?": [{"milestone": str}], "waiting?": [dict], "causes?": [_CAUSE]},
}
_EXAMINED = {"title": str, "scope": [str], "left_out?": [_RESOURCE], "lists?": [str]}
_REPORT = {"generated_at": str, "run": str, "check_mode": bool, "clusters": dict}


def load(path: str, what: str = "report") -> Json:
    path = report_file(path)
    return parse(read_text(path, what, MAX_BYTES), f"The {what} {path}")


def parse(text: str, subject: str) -> Json:
    try:
        report = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{subject} is not valid JSON at line {error.lineno}; give a run's fleet.json.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{subject} is nested too deeply, or holds a number that is too long.") from None
    if not isinstance(report, dict) or "format_version" not in report:
        raise InputError(f"{subject} is not a fleet.json: it has no format_version.")
    if type(report["format_version"]) is not int or report["format_version"] not in FORMAT_VERSIONS:
        found = one_line(json.dumps(report["format_version"]), 20)
        raise InputError(f"{subject} has format_version {found}, and this release reads 1 and 2.")
    if (fault := _fault(report)) is not None:
        raise InputError(f"{subject} is damaged: {one_line(fault, 200)} is missing or has a wrong value.")
    return report


def _fault(report: Json) -> str | None:
    if path := _misfit(report, _REPORT):
        return path.lstrip(".")
    if moment(report["generated_at"]) is None:
        return "generated_at"
    for name, entry in report["clusters"].items():
        if (path := _misfit(entry, _ENTRY)) is not None:
            return f"clusters.{name}{path}"
        for check, examined in (entry.get("examined") or {}).items():
            if (path := _misfit(examined, _EXAMINED)) is not None:
                return f"clusters.{name}.examined.{check}{path}"
    return None


def _misfit(value: Any, shape: Any) -> str | None:
    """The path of the first part of `value` that does not fit, or None."""
    if isinstance(shape, type):
        return None if isinstance(value, shape) else ""
    if isinstance(shape, set):
        return None if isinstance(value, str) and value in shape else ""
    if not isinstance(value, type(shape)):
        return ""
    if isinstance(shape, list):
        paths = ((index, _misfit(item, shape[0])) for index, item in enumerate(value))
        return next((f"[{index}]{path}" for index, path in paths if path is not None), None)
    for rule, inner in shape.items():
        key = rule.rstrip("?")
        left_out = key != rule and value.get(key) is None
        if not left_out and (path := _misfit(value[key], inner) if key in value else "") is not None:
            return f".{key}{path}"
    return None
