"""junit.xml: a suite for each cluster and a case for each check. A cluster passes exactly when it is clean."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...module_utils._model.data import Json
from ...module_utils._model.findings import Severity
from ...module_utils._text.display import one_line
from .groups import SEVERITY_ORDER, described

_NOT_XML = re.compile("[\ufffe\uffff]")
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error"}


def render(report: Json) -> str:
    root = Element("testsuites", name=f"fleetward {one_line(report['run'])}")
    for name, entry in report["clusters"].items():
        suite = SubElement(root, "testsuite", name=one_line(name), timestamp=report["generated_at"].rstrip("Z"))
        by_check: dict[str, list[Json]] = {check: [] for check in entry["checks"]}
        for finding in entry["findings"]:
            by_check.setdefault(finding["check"], []).append(finding)
        for check, findings in (by_check or {"cluster": []}).items():
            _describe(SubElement(suite, "testcase", classname=one_line(name), name=one_line(check)), findings)
    for element in (root, *root):
        element.attrib.update({name: str(len(list(element.iter(tag)))) for name, tag in _COUNTS.items()})
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub(" ", tostring(root, encoding="unicode"))}\n'


def _describe(case: Element, findings: list[Json]) -> None:
    findings = sorted(findings, key=lambda finding: SEVERITY_ORDER.index(finding["severity"]))
    problems = [finding for finding in findings if finding["severity"] != Severity.INFO]
    if problems:
        worst = problems[0]
        more = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        tag = "error" if worst["severity"] == Severity.UNKNOWN else "failure"
        message = one_line(described(worst)) + more
        SubElement(case, tag, type=str(worst["severity"]), message=message).text = _lines(problems)
    if notes := findings[len(problems) :]:
        SubElement(case, "system-out").text = _lines(notes)


def _lines(findings: list[Json]) -> str:
    by_remedy: dict[str, list[str]] = {}
    for finding in findings:
        line = f"{finding['severity']}{' (new)' if finding.get('new') else ''}: {described(finding)}"
        by_remedy.setdefault(finding["remedy"], []).append(line)
    lines = (line for remedy, found in by_remedy.items() for line in (*found, f"Remedy: {remedy}"))
    return "\n".join(one_line(line, 4000) for line in lines)
