"""Slices of one inventory through ansible-runner's transmit, worker and process, as AWX runs them."""

import json
import os
import re
import shutil

import pytest
import yaml

from lab import openshift
from support.ansible import BIN, ROOT
from support.report import validate
from support.runner import run
from support.sshd import Sshd

EXAMPLES = ROOT / "examples/awx"


class Job:
    """A job that carries all it needs but the collection, which a worker has from its execution environment."""

    def __init__(self, folder, kubeconfigs):
        self.folder = folder
        shutil.copytree(EXAMPLES / "project", folder / "job/project")
        for name, path in kubeconfigs.items():
            shutil.copy(path, folder / f"job/project/{name}.kubeconfig")
        self._write("inventory/hosts.yml", {"openshift_clusters": {"hosts": self._hosts(kubeconfigs)}})
        self._write("env/envvars", {"ANSIBLE_COLLECTIONS_PATH": str(ROOT / ".collections")})

    @staticmethod
    def _hosts(names):
        return {name: {"fleetward_kubeconfig": f"{name}.kubeconfig"} for name in names}

    def _write(self, name, data):
        (self.folder / "job" / name).parent.mkdir(exist_ok=True)
        (self.folder / "job" / name).write_text(yaml.safe_dump(data, sort_keys=False))

    def run(self, playbook, hosts, results, *worker, **variables):
        """Returns the artifacts that came back. The worker deletes its own folder."""
        self._write("env/extravars", variables)
        done = run(EXAMPLES / "run-slice.sh", "job", playbook, hosts, results, *worker, cwd=self.folder)
        assert "PLAY RECAP" in done.stdout, done.stdout
        return self.folder / results / "artifacts"


def report_in(artifacts):
    (path,) = artifacts.glob("fleetward-reports/*/fleet.json")
    return json.loads(path.read_text())


def undated(report):
    return json.loads(re.sub(r'"(generated_at|first_seen)": "[^"]*"', r'"\1": null', json.dumps(report)))


def stats_in(artifacts):
    events = (json.loads(path.read_text()) for path in artifacts.glob("job_events/*.json"))
    (last,) = (event for event in events if event["event"] == "playbook_on_stats")
    return last["event_data"]["artifact_data"]


@pytest.fixture
def job(fleet, tmp_path):
    openshift.add_unlabelled_gcp_machines(fleet[0])
    openshift.add_revisions(fleet[1])
    kubeconfigs = {f"c-{number}": cluster.kubeconfig("remediator") for number, cluster in enumerate(fleet)}
    return Job(tmp_path, {**kubeconfigs, "empty": os.devnull})


def test_two_workers_one_over_ssh_give_the_report_of_a_single_run(job, tmp_path):
    def merge(source):
        arguments = ["-e", f"fleetward_merge_from={source}", "-e", "fleetward_report_dir=merged"]
        done = run(
            "ansible-playbook", "-i", "job/inventory", "fleetward.openshift.merge_reports", *arguments, cwd=tmp_path
        )
        assert done.returncode == 2, done.stdout
        return json.loads((tmp_path / "merged/fleet.json").read_text())

    single = report_in(job.run("audit.yml", "all", "single"))
    first = job.run("audit.yml", "c-0,c-2", "slices/1", fleetward_full_stats=True)
    with Sshd(tmp_path / "sshd") as server:
        worker = [*server.command, "env", f"PATH={BIN}:/usr/bin:/bin", "LC_ALL=C.UTF-8"]
        second = job.run("audit.yml", "c-1,empty", "slices/2", *worker, fleetward_full_stats=True)
        assert "Accepted publickey" in server.log

    merged = merge("slices")
    validate(merged)
    assert merged["generated_at"] == report_in(first)["generated_at"]
    assert [entry["status"] for entry in merged["clusters"].values()] == ["findings", "findings", "clean", "incomplete"]
    # The broken kubeconfig's finding names it by its path, which is in another temporary folder on each worker.
    for report in (single, merged):
        assert "empty.kubeconfig" in report["clusters"]["empty"]["findings"][0].pop("message")
    assert [wave["hosts"] for wave in merged["rollout"]] == [["c-0"], ["c-1"]]
    assert undated(merged) == undated(single)
    assert list(merged["clusters"]) == list(single["clusters"])

    # A workflow hands the slices' stats to its next job as extra variables. The second slice failed, and has them too.
    assert (second / "status").read_text() == "failed"
    from_stats = report_in(job.run("merge_reports.yml", "all", "workflow", **stats_in(first), **stats_in(second)))
    from_stats["clusters"]["empty"]["findings"][0].pop("message")
    assert from_stats == merged

    statuses = {name: entry["status"] for name, entry in merge("slices/1")["clusters"].items()}
    assert statuses == {"c-0": "findings", "c-1": "not_run", "c-2": "clean", "empty": "not_run"}


def test_a_remediation_sends_back_its_backups_and_compact_stats(job):
    artifacts = job.run("remediate.yml", "c-0", "results", fleetward_report_dir="in-the-project")
    assert (artifacts / "status").read_text() == "successful"
    assert list(stats_in(artifacts).values()) == [
        {"name": "c-0", "status": "clean", "findings": {}, "actions": {"applied": 6}}
    ]
    backups = [path for path in artifacts.glob("fleetward-reports/in-the-project/backup/**/*") if path.is_file()]
    assert len(backups) >= 6
    assert {path.stat().st_mode & 0o777 for path in backups} == {0o600}
