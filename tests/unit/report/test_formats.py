import json
from xml.etree import ElementTree

import jsonschema
import pytest

from ansible_collections.fleetward.openshift.plugins.plugin_utils._report import junit
from support.ansible import ROOT
from support.report import PASSWD, bootstrap, down, entry, finding, hostile, lost, pruned, report, validate

MIXED = report(
    fine=entry(finding(severity="info", code="labels_differ"), version="4.10.1"),
    old=entry(pruned(), finding(), finding(name="m-1"), version="4.9.0", fields={PASSWD: "pruned"}, outcome="failed"),
    down=down(),
    lost=lost(),
    node=bootstrap(0, 5),
)


def test_the_schema_accepts_every_kind_of_entry_and_refuses_a_wrong_one():
    jsonschema.Draft202012Validator.check_schema(json.loads((ROOT / "docs/fleet.schema.json").read_text()))
    validate(MIXED)
    with pytest.raises(jsonschema.ValidationError):
        validate({**MIXED, "clusters": {"a": {**entry(), "status": "fine"}}})
    with pytest.raises(jsonschema.ValidationError, match="'undescribed' was unexpected"):
        validate({**MIXED, "clusters": {"a": entry(finding(undescribed=1))}})


def test_totals():
    assert MIXED["totals"] == {
        "clusters": 5,
        "clean": 1,
        "findings": 2,
        "incomplete": 1,
        "not_run": 1,
        "severities": {"info": 1, "warning": 2, "error": 2, "unknown": 2},
        "waived": 0,
        "outcomes": {"planned": 0, "applied": 0, "gone": 0, "conflict": 0, "failed": 2, "skipped": 0},
    }


def test_junit_has_a_case_for_each_check_and_passes_only_clean_clusters():
    root = ElementTree.fromstring(junit.render(MIXED))
    cases = {(case.get("classname"), case.get("name")): [c.tag for c in case] for case in root.iter("testcase")}
    assert {key: tags for key, tags in cases.items() if tags} == {
        ("fine", "machine_labels"): ["system-out"],
        ("old", "crd_fields"): ["failure"],
        ("old", "machine_labels"): ["failure"],
        ("down", "crd_fields"): ["error"],
        ("lost", "cluster"): ["error"],
        ("node", "bootstrap_journal"): ["failure"],
    }
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["9", "3", "2"]
    assert root.find("testsuite[@name='old']/testcase[2]/failure").text.endswith("Remedy: Run the remediate playbook.")


def test_junit_stays_well_formed_whatever_the_text():
    root = ElementTree.fromstring(junit.render(hostile()).encode())
    assert {element.tag for element in root.iter()} == {"testsuites", "testsuite", "testcase", "failure", "error"}
    assert "<script>alert(1)</script>" in root.find(".//failure").text
