import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._errors import InputError
from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.verdict import (
    failing_clusters,
    failure,
    host_to_fail,
)
from support.report import down, entry, finding, lost, pruned, report


@pytest.mark.parametrize(
    ("cluster", "failing_levels"),
    [
        pytest.param(entry(), [], id="clean"),
        pytest.param(entry(finding(severity="info")), [], id="a note"),
        pytest.param(entry(finding()), ["warning"], id="a warning"),
        pytest.param(entry(pruned()), ["warning", "error"], id="an error"),
        pytest.param(down(), ["warning", "error", "incomplete"], id="incomplete"),
        pytest.param(lost(), ["warning", "error", "incomplete"], id="not run"),
        pytest.param({**entry(), "status": "not_run"}, ["warning", "error", "incomplete"], id="not run, no finding"),
    ],
)
def test_each_level_includes_those_after_it(cluster, failing_levels):
    fleet = report(fine=entry(), other=cluster)
    assert [level for level in ("warning", "error", "incomplete", "never") if failure(fleet, level)] == failing_levels


def test_the_sentence_names_a_few_clusters_for_each_reason():
    fleet = report(a=down(), w=entry(finding()), **{f"e{n}": entry(pruned(), finding()) for n in range(5)})
    assert failure(fleet, "error") == (
        "The fleet does not pass fleetward_fail_on=error (incomplete: a; errors: e0, e1, e2 and 2 more)."
    )


def test_a_wrong_level_is_refused_even_for_a_clean_fleet():
    with pytest.raises(InputError, match="must be warning, error, incomplete or never, not 'errors'"):
        failure(report(a=entry()), "errors")


@pytest.mark.parametrize(
    ("in_play", "blamed"),
    [
        ("fine held broken down", "down"),
        ("fine held broken", "broken"),
        ("fine held", "held"),
        ("fine localhost", "localhost"),
        ("fine", "fine"),
    ],
)
def test_the_failure_is_counted_against_the_cluster_most_at_fault(in_play, blamed):
    fleet = report(fine=entry(finding()), held=lost(), broken=entry(pruned()), down=down())
    assert host_to_fail(failing_clusters(fleet, "error"), in_play.split()) == blamed
