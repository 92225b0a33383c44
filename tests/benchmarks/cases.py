"""The work that is measured. Each case prints a table and the figures that follow from it."""

import os
import sys
from pathlib import Path

from lab import objects, openshift
from lab.crds import OPERATORS
from lab.objects import APISERVER, MACHINE_NAMESPACE, NODES
from support.ansible import BIN
from support.proxies import FaultProxy, delay

from . import realistic
from .harness import HERE, checked_task
from .journal_cases import journal


def populate(cluster, machines, revisions, namespaces=OPERATORS, nodes=NODES, labelled=False):
    openshift.reset(cluster)
    openshift.replace(cluster, *(objects.operator(namespace, revisions, nodes) for namespace in namespaces))
    cluster.api.create_all(realistic.machine(number, labelled) for number in range(machines))
    cluster.api.create_all(
        realistic.installer(revision + 1, node, namespace)
        for namespace in namespaces
        for revision in range(revisions)
        for node in nodes
    )


def hosts_on(clusters, count):
    paths = [clusters[number % len(clusters)].kubeconfig("auditor") for number in range(count)]
    return {f"c{number}": {"fleetward_kubeconfig": path, "kubeconfig": path} for number, path in enumerate(paths)}


def audited(bench, hosts, clusters, *flags, actions=0):
    cost, entries = bench.audit(hosts, clusters, *flags)
    assert [(len(entry["checks"]), len(entry["actions"])) for entry in entries.values()] == [(3, actions)] * len(hosts)
    return cost


def audit(bench, clusters):
    cluster = clusters[0]
    populate(cluster, 20, 2, labelled=True)
    baseline = Path(os.environ.get("FLEETWARD_EXTERNAL_DATA", "/nonexistent"), "baseline/kubernetes-core.yml")

    def ours(count):
        return audited(bench, hosts_on([cluster], count), [cluster])

    def peer(count):
        inventory = bench.playbooks.write("peer.yml", {"all": {"hosts": hosts_on([cluster], count)}})
        playbook = baseline if baseline.exists() else HERE / "peers/reads.yml"
        command = [
            BIN / "ansible-playbook",
            "-i",
            inventory,
            playbook,
            "-e",
            f"ansible_python_interpreter={sys.executable}",
        ]
        cost, _ = bench.command(command, [cluster], peer=True)
        assert cost.requests >= 10 * count
        return cost

    peer(1)  # Fills its discovery cache.
    us, them = bench.compare(
        "Audit: each further cluster, with 20 Machines and 24 installer pods",
        {
            "`audit`, with its reports": lambda: ours(21).per(20, ours(1)),
            "kubernetes.core": lambda: peer(3).per(2, peer(1)),
        },
    )
    print(f"{them.cpu / us.cpu:.0f} times less CPU.")


def write(bench, clusters):
    cluster = clusters[0]
    kubeconfig = {"kubeconfig": cluster.kubeconfig()}
    labels = realistic.machine(0, labelled=True)["metadata"]["labels"]
    machines = [
        {"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "metadata": metadata}
        for metadata in (
            {"name": f"bench-worker-{n}", "namespace": MACHINE_NAMESPACE, "labels": labels} for n in range(100)
        )
    ]
    pods = [{key: pod[key] for key in ("apiVersion", "kind", "metadata")} for pod in objects.revisions(100)]

    def checked(work):
        def run():
            populate(cluster, 100, 105, [APISERVER])
            cost = work()
            assert [each["metadata"]["labels"] for each in cluster.api.items(openshift.MACHINES)] == [labels] * 100
            assert len(cluster.api.items(openshift.pods_path())) == 15
            return cost

        return run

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
            "`machine_label` and `installer_pod_prune`": checked(ours),
            "The same, with a backup of each object": checked(lambda: ours(backup_dir=bench.folder / "backup")),
            "kubernetes.core, handed lists of definitions": checked(lambda: bench.tasks(peer, [cluster], peer=True)),
            "A bare Python script": checked(lambda: bench.command(floor, [cluster])[0]),
            "Ansible's start-up": bench.start_up,
        },
    )
    allowance = 2 * bare.wall + start.wall
    print(
        f"{them.cpu / us.cpu:.1f} times less CPU. Twice the script's wall time plus the start-up is {allowance:.2f} s."
    )


def large(bench, clusters):
    cluster = clusters[0]
    populate(cluster, 0, 250, nodes=[f"master-{number}.bench.example.com" for number in range(5)])
    kubeconfig = {"kubeconfig": cluster.kubeconfig()}
    ours = checked_task("fleetward.openshift.installer_pod_info", kubeconfig, "found.pods | length == 5000")
    query = {**kubeconfig, "kind": "Pod", "label_selectors": ["app=installer"]}
    peer = checked_task("kubernetes.core.k8s_info", query, "found.resources | length == 5000")
    whole, module, them = bench.compare(
        "One cluster with 5,000 installer pods, 4,900 of them leftovers",
        {
            "`audit`, with its reports": lambda: audited(bench, hosts_on([cluster], 1), [cluster], actions=4900),
            "`installer_pod_info`": lambda: bench.tasks(ours, [cluster]),
            "`k8s_info`": lambda: bench.tasks(peer, [cluster], peer=True),
        },
    )
    print(
        f"{them.cpu / whole.cpu:.0f} times less CPU for the playbook, and {them.cpu / module.cpu:.0f} for the module."
    )


def fleet(bench, clusters):
    for cluster in clusters:
        populate(cluster, 20, 2)

    def ours(count):
        return lambda: audited(bench, hosts_on(clusters, count), clusters, actions=20)

    one, some, many = bench.compare(
        "Audit of a fleet on three servers, each host with 20 unlabelled Machines and 24 installer pods",
        {"1 host": ours(1), "50 hosts": ours(50), "500 hosts": ours(500)},
    )
    small, big = some.per(49, one).cpu, many.per(499, one).cpu
    print(f"CPU for each further host: {small:.3f} s at 50 and {big:.3f} s at 500, or {big / small:.2f} times.")


def latency(bench, clusters):
    populate(clusters[0], 20, 2)
    with FaultProxy(clusters[0]) as proxy:
        proxy.on(".", delay(0.1))

        def ours(count):
            hosts = {f"c{number}": {"fleetward_connection": proxy.connection("auditor")} for number in range(count)}
            return audited(bench, hosts, clusters[:1], "--forks=1", actions=20)

        bench.compare(
            "Audit through a proxy that adds 100 ms to each request",
            {
                "Each further cluster, one at a time": lambda: ours(5).per(4, ours(1)),
                "A whole run on one cluster": lambda: ours(1),
            },
        )


CASES = {case.__name__: case for case in (audit, write, large, journal, fleet, latency)}
