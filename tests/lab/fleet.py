"""A three-cluster fleet that has the bugs, with an inventory, left running until it is taken down."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from . import crds, objects, openshift
from .cluster import Cluster


def _gcp(cluster):
    openshift.add_unlabelled_gcp_machines(cluster)
    openshift.add_reported_pod_listing(cluster)


def _aws(cluster):
    openshift.replace(cluster, objects.infrastructure("AWS"))
    crds.install(cluster.api, crds.machine_config("declared"))
    cluster.api.create(objects.aws_machine("aws-worker-us-east-1a-q7r2d"))
    openshift.add_revisions(cluster, 8)


def _legacy(cluster):
    crds.install(cluster.api, crds.machine_config("pruned"))


CLUSTERS = {"prod-gcp": ("1.34", _gcp), "prod-aws": ("1.25", _aws), "legacy": ("1.17", _legacy)}


def up(folder: Path, names=tuple(CLUSTERS)) -> Path:
    """Start the named clusters afresh, and return their inventory."""
    down(folder)

    def start(name):
        kubernetes, add_bugs = CLUSTERS[name]
        cluster = openshift.dress(Cluster.start(folder / name, kubernetes, detach=True))
        add_bugs(cluster)
        return cluster

    try:
        with ThreadPoolExecutor() as threads:
            clusters = list(threads.map(start, names))
    except BaseException:
        down(folder)
        raise
    hosts = {cluster.name: {"fleetward_kubeconfig": str(cluster.kubeconfig("remediator"))} for cluster in clusters}
    inventory = folder / "inventory.yml"
    inventory.write_text(yaml.safe_dump({"openshift_clusters": {"hosts": hosts}}))
    return inventory


def down(folder: Path) -> None:
    """Stop and remove the clusters in a folder. Anything else in it stays."""
    for state in folder.glob("*/state.json"):
        Cluster(state.parent).stop()
        shutil.rmtree(state.parent)
    (folder / "inventory.yml").unlink(missing_ok=True)
