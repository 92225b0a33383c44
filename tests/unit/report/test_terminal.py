from ansible_collections.fleetward.openshift.plugins.plugin_utils._report.terminal import render
from ansible_collections.fleetward.openshift.plugins.plugin_utils._results.entries import entry_of
from support.report import PASSWD, down, entry, finding, hostile, large, pruned, report


def test_a_small_fleet():
    fleet = report(
        edge=down(),
        old=entry(pruned(), version="4.4.33", fields={PASSWD: "pruned"}),
        prod=entry(*(finding(name=f"m-{n}") for n in range(6))),
        test=entry(finding(severity="info")),
    )
    expected = """\
Fleet audit

CLUSTER  STATUS      VERSION  PLATFORM  CRD FIELDS  MACHINE LABELS  INSTALLER PODS  CHANGES
test     clean       4.21.3   AWS       ok          ok, 1 note      ok              1 planned
prod     findings    4.21.3   AWS       ok          6 warnings      ok              6 planned
old      findings    4.4.33   AWS       1 error     ok              ok              -
edge     incomplete  -        -         unknown     not run         not run         -

4 clusters: 1 clean, 2 with findings, 1 incomplete.
Changes: 7 planned.

Where it can be applied
  MachineConfig.spec.config.passwd: usable on 2 of 4; not on old (4.4.33)

Needs attention

UNKNOWN  CRD fields: task failed (1 finding on 1 cluster)
  edge: https://api.example.com:6443 refused the connection.
  Remedy: Put right the cause that is named, and run again.

ERROR  CRD fields: pruned (1 finding on 1 cluster)
  old: CustomResourceDefinition machineconfigs: MachineConfig.spec.config.passwd is pruned.
  Remedy: Upgrade the cluster.

WARNING  Machine labels: labels missing (6 findings on 1 cluster)
  prod: Machine openshift-machine-api/m-0: It lacks instance-type, region and zone.
  prod: Machine openshift-machine-api/m-1: It lacks instance-type, region and zone.
  ... and 4 more
  Remedy: Run the remediate playbook."""
    assert render(fleet) == expected


def test_a_clean_fleet_needs_no_attention():
    assert render(report(a=entry(), b=entry())).endswith("\n\n2 clusters: 2 clean.")


def test_500_clusters_get_a_row_each_with_the_worst_last_and_a_short_list_below():
    table, attention = render(large(500)).split("\n\n500 clusters: ")
    statuses = [row.split()[1] for row in table.splitlines()[3:]]
    assert len(statuses) == 500
    assert (statuses[0], statuses[-5:]) == ("clean", ["incomplete"] * 5)
    assert len(attention.splitlines()) < 50
    assert "labels missing (2000 findings on 100 clusters)" in attention
    assert "... and 1994 more, also on c-31, " in attention


def test_a_rare_remedy_is_shown_among_many_of_one_kind():
    clusters = {f"c{n}": entry(finding()) for n in range(30)}
    assert "Remedy: Ask first." in render(report(**clusters, last=entry(finding(remedy="Ask first."))))


def test_one_cause_that_fails_every_check_is_shown_once():
    failed = {"failed": True, "msg": "It is down."}
    text = render(report(a=entry_of(dict.fromkeys(("crd_fields", "machine_labels", "installer_pods"), failed))))
    assert text.count("It is down.") == 1
    assert "Cluster: task failed" in text


def test_text_cannot_steer_the_terminal():
    text = render(hostile())
    assert "<script>alert(1)</script>" in text
    assert not set(text) & set("\x1b\x00\u202e\ud800")
    assert "\nend" not in text


def test_skipped_changes_are_grouped_by_reason_and_the_rare_ones_counted():
    frozen = entry(*(finding(name=f"m-{n}", message="It is frozen.") for n in range(3)), outcome="skipped")
    raced = entry(*(finding(name=f"m-{n}", message=f"Reason {n}.") for n in range(10)), outcome="conflict")
    lines = render(report(a=frozen, b=frozen, c=raced)).partition("Skipped or not made\n")[2].splitlines()
    assert lines[6:] == [
        "  1 conflict on c: Reason 6.",
        "  6 skipped on a, b: It is frozen.",
        "  fleet.html has 3 more changes, with other reasons.",
    ]
