from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

from ansible_collections.fleetward.openshift.plugins.plugin_utils._report import junit, runner, slices
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.publish import FORMATS
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.verdict import failure
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.waivers import under_waivers
from support.report import NOW, audited, down, fault, lost, report, validate, waiver

ERROR = fault("nodes", "node_not_ready", "Node", "worker-1")
FORBIDDEN = fault("nodes", "forbidden", "Node", None, "unknown")
NODES = waiver("nodes")


def under(cluster, *waivers):
    return under_waivers(cluster, waivers, NOW.date())


def test_a_waived_finding_is_shown_and_counts_for_nothing():
    fleet = report(a=under(audited(ERROR), NODES))
    validate(fleet)
    assert fleet["clusters"]["a"]["findings"][0]["waiver"]["until"] == "2026-03-31"
    assert (fleet["totals"]["clean"], fleet["totals"]["waived"], fleet["totals"]["severities"]["error"]) == (1, 1, 0)
    assert failure(fleet, "warning") is None
    suites = fromstring(junit.render(fleet))
    assert (suites.get("failures"), suites.get("errors")) == ("0", "0")
    assert "error (waived until 2026-03-31: Replaced in March): Node worker-1" in suites.find(".//system-out").text
    (stat,) = runner.stats(fleet, full=False).values()
    assert (stat["findings"], stat["waived"]) == ({}, 1)


@pytest.mark.parametrize(("cluster", "check"), [(audited(FORBIDDEN), "nodes"), (lost(), "cluster")])
def test_an_unknown_cannot_be_waived(cluster, check):
    fleet = report(a=under(cluster, waiver(check)))
    assert fleet["totals"]["waived"] == 0
    assert failure(fleet, "incomplete")


NO_HOST = replace(NODES, matches_no_host=True)
STATES = {
    "one cluster needs it": ([under(audited(), NODES), under(audited(ERROR), NODES), under(down(), NODES)], "used"),
    "no cluster needs it": ([under(audited(), NODES), under(audited(), NODES)], "unused"),
    "a cluster is down": ([under(audited(), NODES), under(down(), NODES)], "not_checked"),
    "a cluster could not be read": ([under(audited(), NODES), under(audited(FORBIDDEN), NODES)], "not_checked"),
    "the cluster that is down is not its own": ([under(audited(), NODES), down()], "unused"),
    "its check did not run": ([under(audited(checks=["storage"]), NODES)], "not_checked"),
    "it is for no host": ([under(audited(ERROR), NO_HOST)], "unused"),
    "one slice has none of its hosts": ([under(audited(), NO_HOST), under(audited(ERROR), NODES)], "used"),
    "it ended yesterday": ([under(audited(ERROR), waiver("nodes", days=-1))], "expired"),
    "it ends today": ([under(audited(ERROR), waiver("nodes", days=0))], "used"),
}


@pytest.mark.parametrize(("clusters", "state"), STATES.values(), ids=STATES)
def test_a_waiver_has_one_state_for_the_fleet_however_it_is_sliced(clusters, state):
    named = {f"c-{number}": cluster for number, cluster in enumerate(clusters)}
    whole = report(**named)
    assert [each["state"] for each in whole["waivers"]] == [state]
    parts = [report(**{name: cluster}) for name, cluster in named.items()]
    assert slices.merge(parts, {"openshift_clusters": list(named)}, NOW).report["waivers"] == whole["waivers"]


def test_a_waiver_is_not_unused_while_a_slice_is_lost():
    merged = slices.merge([report(a=under(audited(), NODES))], {"openshift_clusters": ["a", "b"]}, NOW)
    assert merged.report["waivers"][0]["state"] == "not_checked"


def test_every_format_shows_a_waived_finding_and_the_waivers_to_remove():
    expired, unused = waiver("storage", days=-1, reason="The old array"), waiver("webhooks", reason="A vendor webhook")
    fleet = report(a=under(audited(ERROR), NODES, expired, unused))
    for name in ("fleet.json", "fleet.html", "fleet.md", "junit.xml", "fleet.prom"):
        text = FORMATS[name](fleet)
        wanted = ["Replaced in March", "The old array", "A vendor webhook", "expired", "unused"]
        wanted.append("fleetward_waived_findings{" if name == "fleet.prom" else "worker-1")
        assert [words for words in wanted if words not in text] == [], name
    suites = fromstring(junit.render(fleet))
    assert [suites.get(count) for count in ("failures", "errors", "skipped")] == ["0", "0", "2"]
