import json
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from ansible_collections.fleetward.openshift.plugins.plugin_utils._report import junit, markdown, timeline
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.compare import compared
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.matrix import matrix
from support.ansible import ROOT
from support.report import PASSWD, bootstrap, down, entry, finding, hostile, large, lost, pod, pruned, report, validate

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


def tokens(text):
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    return [*blocks, *(child for block in blocks for child in block.children or ())]


def test_markdown_tells_the_whole_story():
    text = markdown.render(compared(MIXED, report(fine=entry(pod(1)), down=entry(pod(1)), gone=entry())))
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [
        *("Needs attention", "CRD fields and manifests", "Bootstraps", "Skipped or not made"),
        *("Resolved", "Not checked again", "Notes"),
    ]
    assert "| `old` | findings | 4.9.0 | 1 error | 2 warnings | ok | not run | 2 failed |" in text
    assert f"| `{PASSWD}` | `fine` (4.10.1) | `old` (4.9.0) | `down`, `lost` |" in text
    assert "- **2 failed** on `old`: It lacks" in text
    assert "**Remedy:** Upgrade the cluster." in text
    assert "but not in this one: `gone`." in text


def test_markdown_makes_no_markup_from_text():
    found = tokens(markdown.render(hostile()))
    assert not {token.type for token in found} & {"html_inline", "html_block", "link_open", "image", "em_open", "fence"}
    plain = " ".join(token.content for token in found if token.type == "text")
    assert not set(plain) & set("@#<`|*\x1b")
    assert any(token.type == "code_inline" and "<script>alert(1)</script>" in token.content for token in found)


def test_markdown_for_500_clusters_fits_in_a_ticket_and_counts_what_it_leaves_out():
    text = markdown.render(large(500))
    assert len(text) < 30_000
    assert "fleet.html has 400 more rows." in text
    assert "fleet.html has 1990 more." in text


def test_the_matrix_orders_clusters_by_release_and_never_guesses():
    asked = entry(fields={PASSWD: "declared", "Other.spec": "unknown"}, version="4.12.0")
    asked["fields"].append({"field": {"resource": "a.b.io", "version": "v1", "path": "spec.x"}, "usable": True})
    asked["manifests"] = [{"name": "99-users.yaml", "usable": False, "reason": "It loses a field."}]
    table = matrix(report(**MIXED["clusters"], asked=asked))
    assert table.questions == [PASSWD, "Other.spec", "a.b.io (v1) spec.x", "99-users.yaml"]
    assert {row.name: [row.answer(question).state for question in table.questions] for row in table.rows} == {
        "old": ["error", "none", "none", "none"],
        "fine": ["ok", "none", "none", "none"],
        "asked": ["ok", "unknown", "ok", "error"],
        "down": ["unknown"] * 4,
        "lost": ["unknown"] * 4,
    }
    assert [row.version for row in table.rows] == ["4.9.0", "4.10.1", "4.12.0", "", ""]


@pytest.mark.parametrize(
    ("minutes", "expected"),
    [
        pytest.param((0, 30, 120), [(0, 25, "30m 00s"), (25, 75, "1h 30m"), (100, 0, "")], id="to scale"),
        pytest.param((0, None, 10), [(0, 100, "10m 00s"), (None, 0, ""), (100, 0, "")], id="one has no time"),
        pytest.param((None, None), [(None, 0, "")] * 2, id="none has a time"),
        pytest.param((5,), [(0, 0, "")], id="one milestone"),
        pytest.param((10, 0), [(100, 0, ""), (0, 0, "")], id="the clock went back"),
        pytest.param((), [], id="empty"),
    ],
)
def test_timeline(minutes, expected):
    steps = timeline.steps(bootstrap(*minutes)["bootstrap"])
    assert [(step.start, step.width, step.took) for step in steps] == expected


def test_a_long_timeline_counts_what_it_folds():
    steps = timeline.steps(bootstrap(*range(1000))["bootstrap"])
    assert (len(steps), sum(step.folded_before for step in steps), steps[-1].attempt) == (45, 955, 250)
