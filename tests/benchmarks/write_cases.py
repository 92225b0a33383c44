"""Writes to live clusters. Each case prints a table and the figures that follow from it."""

import subprocess
import sys

from lab import objects, openshift
from lab.objects import APISERVER, MACHINE_NAMESPACE
from support.ansible import ROOT

from . import realistic
from .audit_cases import hosts_on
from .harness import HERE

FIRST_RELEASE = "b5a6f90"
LABELS = realistic.machine(0, labelled=True)["metadata"]["labels"]


def checked(clusters, machines, revisions, work):
    """The cost of `work`, which must label every Machine, and delete the pods of all but the last five revisions."""
    for cluster in clusters:
        realistic.populate(cluster, machines, revisions, [APISERVER])
    cost = work()
    for cluster in clusters:
        assert [each["metadata"]["labels"] for each in cluster.api.items(openshift.MACHINES)] == [LABELS] * machines
        assert len(cluster.api.items(openshift.pods_path())) == 15
    return cost


def remediate(bench, servers):
    archive = subprocess.run(["git", "-C", ROOT, "archive", FIRST_RELEASE], capture_output=True)
    if archive.returncode:
        print(f"Remediation was not measured, because this is not a clone that has the commit {FIRST_RELEASE}.")
        return
    earlier = bench.folder / FIRST_RELEASE
    earlier.mkdir()
    subprocess.run(["tar", "-x", "-C", earlier], input=archive.stdout, check=True)

    def whole_run(release, some):
        hosts = hosts_on(some, len(some), "remediator")
        options = {"release": release, "fleetward_waves": ["100%"]}
        return checked(some, 20, 8, lambda: bench.playbook("remediate", hosts, some, **options)[0])

    def each_further(release):
        """Both runs have a canary and one more wave."""
        return lambda: whole_run(release, clusters).per(len(clusters) - 2, whole_run(release, clusters[:2]))

    # Hosts that share a server would be taken for one cluster, and remediated once.
    with servers.dressed(8) as clusters:
        now, then = bench.compare(
            "Remediation: each further cluster, with 20 Machines to label and 9 pods to delete",
            {"`remediate`": each_further(ROOT), f"`remediate` of {FIRST_RELEASE}": each_further(earlier)},
        )
    print(f"{then.cpu / now.cpu:.1f} times less CPU.")


def write(bench, servers):
    with servers.dressed() as (cluster,):
        _compare_writes(bench, cluster)


def _compare_writes(bench, cluster):
    kubeconfig = {"kubeconfig": cluster.kubeconfig()}
    machines = []
    for number in range(100):
        metadata = {"name": f"bench-worker-{number}", "namespace": MACHINE_NAMESPACE, "labels": LABELS}
        machines.append({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "metadata": metadata})
    pods = [{key: pod[key] for key in ("apiVersion", "kind", "metadata")} for pod in objects.revisions(100)]

    def contender(work):
        return lambda: checked([cluster], 100, 105, work)

    def ours(**options):
        modules = ("machine_label", "installer_pod_prune")
        return bench.tasks([{f"fleetward.openshift.{name}": {**kubeconfig, **options}} for name in modules], [cluster])

    peer = [
        {"kubernetes.core.k8s": {**kubeconfig, "state": "patched", "merge_type": ["merge"], "definition": machines}},
        {"kubernetes.core.k8s": {**kubeconfig, "state": "absent", "definition": pods}},
    ]
    floor = [sys.executable, HERE / "peers/floor.py", cluster.url, cluster.ca_file, cluster.tokens["admin"]]
    us, _, them, bare, start = bench.compare(
        "Label 100 Machines and delete 300 pods",
        {
            "`machine_label` and `installer_pod_prune`": contender(ours),
            "The same, with a backup of each object": contender(lambda: ours(backup_dir=bench.folder / "backup")),
            "kubernetes.core, handed lists of definitions": contender(lambda: bench.tasks(peer, [cluster], peer=True)),
            "A bare Python script": contender(lambda: bench.command(floor, [cluster])[0]),
            "Ansible's start-up": bench.start_up,
        },
    )
    print(
        f"{them.cpu / us.cpu:.1f} times less CPU. "
        f"The script within Ansible's start-up would take {them.cpu / (bare.cpu + start.cpu):.1f} times less."
    )
