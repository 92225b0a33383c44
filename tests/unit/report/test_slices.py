import json
from datetime import timedelta

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._errors import InputError
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report import document, reader, runner, slices
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.compare import compared
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.waivers import with_waivers_spelled_out
from ansible_collections.fleetward.openshift.plugins.plugin_utils._results.entries import with_duplicates_noted
from support.report import NOW, audited, bootstrap, down, entry, finding, lost, pod, report, validate, weekly

LATER = NOW + timedelta(hours=1)


def merge(*parts, hosts="abc"):
    return slices.merge(parts, {"openshift_clusters": list(hosts), "openshift_bootstrap": ["node"]}, LATER)


def statuses(merged):
    return {name: cluster["status"] for name, cluster in merged.report["clusters"].items()}


def test_slices_give_the_report_of_one_run_at_the_time_of_the_oldest():
    a, b, c = entry(id="a"), down(), entry(id="c")
    merged = merge(report(at=LATER, a=a, c=c), report(b=b))
    assert json.dumps(merged.report) == json.dumps(report(a=a, b=b, c=c))
    assert merged.warnings == []


def sliced(whole, count):
    entries = list(with_waivers_spelled_out(whole).items())
    parts = [document.build(dict(entries[n::count]), "audit", False, document.time_of(whole)) for n in range(count)]
    return [reader.parse(document.render(part), "The slice") for part in parts]


@pytest.mark.parametrize("compared_by", ["the merge", "each slice"])
@pytest.mark.parametrize("through", ["files", "stats"])
def test_roots_waivers_readiness_rollout_and_history_survive_slicing(through, compared_by):
    before = weekly(11, NOW - timedelta(weeks=1))
    before["clusters"]["c-10"] = before["clusters"]["c-0"] = before["clusters"]["c-1"] | {"cluster": {}}
    whole = weekly(14)
    parts = sliced(whole, 3)
    if compared_by == "each slice":
        parts = [compared(part, before) for part in parts]
    if through == "stats":
        parts = runner.slices_in({key: stat for part in parts for key, stat in runner.stats(part, full=True).items()})
    groups = {"openshift_clusters": list(whole["clusters"])}
    merged = slices.merge(parts, groups, LATER, plan_rollout=lambda _entries: whole["rollout"]).report
    if compared_by == "the merge":
        merged = compared(merged, before)
    expected = json.loads(document.render(compared(whole, before)))
    assert json.loads(document.render(merged)) == expected
    assert min(expected["comparison"][mark] for mark in ("new", "resolved", "unchecked")) > 0


def test_the_other_slices_remember_what_a_lost_one_had():
    before = report(a=audited(id="a"), b=entry(finding(), id="b"))
    merged = merge(compared(report(at=LATER, a=audited(id="a")), before), hosts="ab").report
    assert [item["first_seen"] for item in merged["clusters"]["b"]["unchecked"]] == [before["generated_at"]]


def test_a_remediation_keeps_each_slices_own_waves():
    def remediated(at, first, second):
        waves = [{"stage": None, "canary": host == first, "hosts": [host]} for host in (first, second)]
        return report("remediate", at, rollout=waves, **{host: entry(id=host) for host in (first, second)})

    parts = [remediated(NOW, "a", "b"), remediated(LATER, "d", "c")]
    stats = {key: stat for part in parts for key, stat in runner.stats(part, full=True).items()}
    for given in (parts, runner.slices_in(stats)):
        assert merge(*given, hosts="abcd").report["rollout"] == parts[0]["rollout"] + parts[1]["rollout"]


def test_gathers_from_different_times_are_no_duplicates():
    def gather(time):
        return {**entry(), "cluster": {"id": "id-1", "captured_at": time}}

    noted = with_duplicates_noted(
        {"live": entry(), "may": gather("May"), "june": gather("June"), "copy": gather("May")}
    )
    assert [name for name, cluster in noted.items() if cluster["findings"]] == ["copy"]


def test_two_hosts_of_one_cluster_are_noted_as_in_one_run():
    def run(names):
        return report(**with_duplicates_noted({name: entry() for name in names}))

    assert merge(run("a"), run("bc")).report == run("abc")


def test_a_lost_or_damaged_slice_leaves_its_clusters_not_run():
    merged = merge(report(b=entry()), InputError("It is cut short."))
    assert statuses(merged) == {"a": "not_run", "b": "clean", "c": "not_run"}
    assert merged.warnings == ["It is cut short."]
    validate(merged.report)


def test_bootstrap_slices_are_held_against_the_bootstrap_group():
    assert statuses(merge(report("watch_bootstrap", other=bootstrap()))) == {"node": "not_run", "other": "findings"}


def test_a_slice_that_was_run_again_replaces_the_first_unless_it_did_not_run():
    merged = merge(report(at=LATER, a=entry(), b=lost()), report(a=down(), b=down()), hosts="ab")
    assert statuses(merged) == {"a": "clean", "b": "incomplete"}
    assert merged.warnings == ["More than one slice has a, b; the newest is used."]


@pytest.mark.parametrize("older", [report("audit", b=entry(id="b")), report("remediate", check_mode=True, b=entry())])
def test_another_kind_of_run_never_stands_in_for_a_lost_slice(older):
    merged = merge(report("remediate", LATER, a=entry()), older, hosts="ab")
    assert statuses(merged) == {"a": "clean", "b": "not_run"}
    assert "are left out" in merged.warnings[0]


def test_without_an_inventory_a_loss_is_an_error_and_otherwise_a_warning():
    with pytest.raises(InputError, match=r"It is missing\. There is no inventory"):
        merge(report(a=entry()), InputError("It is missing."), hosts="")
    assert "a lost slice cannot be noticed" in merge(report(a=entry()), hosts="").warnings[0]


def test_the_search_takes_each_file_once_and_passes_over_an_earlier_merge(tmp_path):
    for folder in ("one/artifacts/x", "two", "merged"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "fleet.json").touch()
    (tmp_path / "empty").mkdir()
    found = slices.find([str(tmp_path), f"{tmp_path}/t*", f"{tmp_path}/empty", "/nonexistent"], f"{tmp_path}/merged")
    expected = [f"{tmp_path}/{folder}/fleet.json" for folder in ("one/artifacts/x", "two", "empty")]
    assert found == [*expected, "/nonexistent"]


def test_stats_are_small_and_have_a_variable_for_each_cluster():
    busy = entry(*map(pod, range(1000)))
    stats = runner.stats(report(**{"prod-1": busy, "prod.1": down(), "prod_1": entry()}), full=False)
    assert len(stats) == 3
    assert all(key.isidentifier() for key in stats)
    assert next(iter(stats.values())) == {
        "name": "prod-1",
        "status": "findings",
        "findings": {"warning": 1000},
        "actions": {"planned": 1000},
    }


def test_full_stats_are_enough_to_merge_from():
    a, b = entry(finding(message="{{ 7*7 }}"), id="a"), down()
    variables = {"other": 1, **runner.stats(report(a=a), full=True), **runner.stats(report(b=b), full=True)}
    assert merge(*runner.slices_in(variables), hosts="ab").report == report(a=a, b=b)


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        (runner.stats(report(a=entry()), full=False), "set fleetward_merge_from, or fleetward_full_stats"),
        ({"fleetward_cluster_a": {"packed": "bm90IHpsaWI="}}, "The variable fleetward_cluster_a is damaged"),
    ],
)
def test_stats_that_hold_no_report_say_so(variables, cause):
    merged = merge(*runner.slices_in(variables), hosts="a")
    assert statuses(merged) == {"a": "not_run"}
    assert cause in merged.warnings[0]
