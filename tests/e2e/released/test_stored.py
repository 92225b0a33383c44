"""Files that users have on disk must open whole in every later release.

Release 0.1.0 wrote stored/plan and stored/remediation, and shipped stored/rules.yml as an example. Never rewrite them.
"""

import json
from datetime import UTC, datetime
from pathlib import Path

from lab import objects, openshift
from lab.api import object_path
from support.released import add_one_fault_of_each_kind, changes_made, ours, play, show, shown
from support.results import names, outcomes

STORED = Path(__file__).with_name("stored")
PLAN = json.loads((STORED / "plan/fleet.json").read_text())
REMEDIATION = json.loads((STORED / "remediation/fleet.json").read_text())


def copy_for(cluster, folder):
    """Copy the stored files, with the UIDs that this server picked and with a plan that is dated today."""
    entry = PLAN["clusters"]["prod"]
    replacements = {PLAN["generated_at"]: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
    for action, obj in zip(entry["actions"], (objects.gcp_machine("m"), objects.installer(1, "node")), strict=True):
        replacements[action["resource"]["uid"]] = cluster.api.get(object_path(obj))["metadata"]["uid"]
    cluster.api.patch(openshift.CLUSTER_VERSION, {"spec": {"clusterID": entry["cluster"]["id"]}})
    for path in STORED.rglob("*.json"):
        text = path.read_text()
        for old, new in replacements.items():
            text = text.replace(old, new)
        copy = folder / path.relative_to(STORED)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text)


def assert_holds(new, old, where="the report"):
    """All that `old` says is in `new`, which may have more keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where} lost {key}"
            assert_holds(new[key], value, f"{where}.{key}")
    elif isinstance(old, list):
        for new_item, old_item in zip(new, old, strict=True):
            assert_holds(new_item, old_item, f"{where}[]")
    else:
        assert new == old, where


def test_a_stored_plan_approves_and_stored_backups_undo(cluster, hosts, playbooks, tmp_path):
    add_one_fault_of_each_kind(cluster)
    cluster.api.create(objects.gcp_machine("unapproved"))
    copy_for(cluster, tmp_path / "stored")
    plan = tmp_path / "stored/plan/fleet.json"

    done = playbooks.run("remediate", hosts, fleetward_approved=plan, fleetward_previous_report=plan)
    entry = done.report["clusters"]["prod"]
    assert (done.status, changes_made(cluster)) == (0, {"machine_labels", "installer_pods"}), done.output
    assert (names(entry, "applied"), names(entry, "skipped")) == (["installer-1-node", "m"], ["unapproved"])
    assert "1 new" in done.output
    assert "2 resolved" in done.output

    undo = playbooks.run("undo", hosts, fleetward_undo_from=tmp_path / "stored/remediation")
    entry = undo.report["clusters"]["prod"]
    assert (undo.status, changes_made(cluster)) == (0, {"installer_pods"}), undo.output
    assert (outcomes(entry), names(entry, "skipped")) == ({"applied": 1, "skipped": 1}, ["installer-1-node"])


def test_stored_reports_and_a_rule_file_open_whole(playbooks, tmp_path):
    log = tmp_path / "bootkube.log"
    messages = ("site-agent: failed to send a heartbeat", "Error: Access to quay.io is blocked by policy")
    log.write_text("".join(f"Jan 14 10:15:00 bootstrap bootkube.sh[7]: {message}\n" for message in messages))
    read_log = {"fleetward.openshift.journal_info": {"path": log, "extra_rules": [STORED / "rules.yml"]}}
    plays = [play({**read_log, "register": "journal"}, show("journal", "journal"))]
    for name in ("plan", "remediation"):
        variables = {"fleetward_merge_from": [STORED / name / "fleet.json"], "fleet_report_dir": tmp_path / name}
        plays.append(ours("merge_reports", vars=variables))
    run = playbooks.run(plays, {"prod": {}})

    assert run.status == 0, run.output
    journal = shown(run, "journal")
    assert [cause["id"] for cause in journal["causes"]] == ["proxy_blocks_registry"]
    assert "heartbeat" not in str(journal["lines"])
    for name, stored in (("plan", PLAN), ("remediation", REMEDIATION)):
        merged = json.loads((tmp_path / name / "fleet.json").read_text())
        assert_holds(merged, {key: stored[key] for key in ("run", "totals", "clusters")})
