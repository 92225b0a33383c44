"""A role's name is a tag, and `<role>_result` tells a later play what the role did."""

import pytest

from support.released import (
    ROLES,
    add_one_fault_of_each_kind,
    changes_made,
    ours,
    play,
    show_results,
    shown_results,
)
from support.results import codes, outcomes


@pytest.fixture(autouse=True)
def faults(cluster):
    add_one_fault_of_each_kind(cluster)


def own_play_with_every_role():
    """The options differ from the defaults, so that these results cannot pass for those of our playbooks."""
    tasks = [{"import_role": {"name": f"fleetward.openshift.{role}", "rolespec_validate": False}} for role in ROLES]
    options = {
        "crd_fields_required": ["Machine.spec"],
        "machine_labels_label_selectors": ["no=match"],
        "installer_pods_namespaces": ["openshift-etcd"],
    }
    return play(*tasks, vars=options)


@pytest.mark.parametrize(
    ("flags", "chosen", "fixed"),
    [
        ("--tags installer_pods,crd_fields", {"crd_fields", "installer_pods"}, {"installer_pods"}),
        ("--tags nightly --skip-tags installer_pods,crd_fields", {"machine_labels"}, {"machine_labels"}),
    ],
)
def test_tags_choose_the_roles_of_an_audit_and_a_remediation(cluster, hosts, playbooks, flags, chosen, fixed):
    plays = [
        ours("audit", tags="nightly"),
        show_results("audit"),
        ours("remediate", tags="nightly"),
        show_results("remediate"),
    ]
    run = playbooks.run(plays, hosts, *flags.split())
    assert (run.status, run.statuses) == (0, {"prod": "clean"}), run.output
    assert set(shown_results(run, "audit")) == chosen
    assert set(shown_results(run, "remediate")) == chosen
    assert changes_made(cluster) == fixed
    assert outcomes(run.report["clusters"]["prod"]) == {"applied": 1}


def test_a_result_from_the_users_own_play_does_not_outlive_our_playbook(hosts, playbooks):
    plays = [own_play_with_every_role(), show_results("own"), ours("audit"), show_results("audit")]
    run = playbooks.run(plays, hosts, "--tags", "machine_labels")
    assert run.status == 0, run.output
    own = shown_results(run, "own")
    assert (set(own), own["machine_labels"]["machines"]) == (set(ROLES), [])

    audit = shown_results(run, "audit")
    assert set(audit) == {"machine_labels"}
    assert [machine["name"] for machine in audit["machine_labels"]["machines"]] == ["m"]
    assert codes(run.report["clusters"]["prod"]) == ["labels_missing"]


def test_a_tag_on_the_import_chooses_or_skips_the_whole_playbook(cluster, hosts, playbooks):
    plays = [
        own_play_with_every_role(),
        ours("remediate", tags="risky"),
        ours("audit", tags="nightly"),
        show_results("audit"),
    ]
    run = playbooks.run(plays, hosts, "--tags", "nightly,risky", "--skip-tags", "risky")
    assert (run.status, run.statuses, changes_made(cluster)) == (0, {"prod": "findings"}, set()), run.output
    results = shown_results(run, "audit")
    assert [field["field"] for field in results["crd_fields"]["fields"]] == ["MachineConfig.spec.config.passwd"]
    assert outcomes(results["machine_labels"]) == {"planned": 1}
    assert outcomes(results["installer_pods"]) == {"planned": 1}


def test_results_after_a_remediation_and_tags_in_its_undo(cluster, hosts, playbooks):
    done = playbooks.run([own_play_with_every_role(), ours("remediate"), show_results("remediate")], hosts)
    assert (done.status, changes_made(cluster)) == (0, {"machine_labels", "installer_pods"}), done.output

    # Each result is the reading that confirmed the change. What was changed is in the report.
    results = shown_results(done, "remediate")
    assert [field["field"] for field in results["crd_fields"]["fields"]] == ["MachineConfig.spec.config.passwd"]
    assert [(machine["name"], machine["missing"]) for machine in results["machine_labels"]["machines"]] == [("m", {})]
    assert [pod["decision"] for pod in results["installer_pods"]["pods"]] == ["keep"] * 5
    for role in ("machine_labels", "installer_pods"):
        assert (results[role]["findings"], results[role]["actions"], results[role]["changed"]) == ([], [], False)
    assert outcomes(done.report["clusters"]["prod"]) == {"applied": 2}

    for flags, still_made, status in (
        ("--skip-tags machine_labels", {"machine_labels", "installer_pods"}, "not_run"),
        ("--tags machine_labels", {"installer_pods"}, "clean"),
    ):
        undo = playbooks.run("undo", hosts, *flags.split(), fleetward_undo_from=done.report_dir)
        assert (changes_made(cluster), undo.statuses) == (still_made, {"prod": status}), undo.output


@pytest.mark.parametrize("playbook", ["audit", "remediate", "undo"])
def test_the_roles_names_are_listed_as_tags(hosts, playbooks, playbook):
    run = playbooks.run(playbook, hosts, "--list-tags")
    assert [role for role in ROLES if role in run.output] == list(ROLES), run.output
