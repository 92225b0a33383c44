"""Dresses a bare API server as an OpenShift cluster, and loads the situations of the bug reports into it."""

from pathlib import Path

import yaml

from . import crds, objects
from .api import object_path
from .crds import OPERATORS
from .objects import APISERVER, MACHINE_NAMESPACE, NODES

RBAC = Path(__file__).parents[2] / "examples" / "rbac"
VERSIONS = {"1.17": "4.4.33", "1.25": "4.12.60", "1.34": "4.21.3"}
MACHINES = f"/apis/machine.openshift.io/v1beta1/namespaces/{MACHINE_NAMESPACE}/machines"
CLUSTER_VERSION = "/apis/config.openshift.io/v1/clusterversions/version"
CONTROLLER_MANAGER = "openshift-kube-controller-manager"


def pods_path(namespace=APISERVER):
    return f"/api/v1/namespaces/{namespace}/pods"


def operator_path(namespace=APISERVER):
    return object_path(objects.operator(namespace, 1))


def dress(cluster):
    """Add the namespaces, the CRDs and the RBAC of examples/rbac, and then `reset`."""
    api = cluster.api
    api.create_all(objects.namespace(name) for name in (MACHINE_NAMESPACE, *OPERATORS))
    crds.install(api, *crds.standard())
    for name in ("audit.yml", "remediate.yml"):
        for item in yaml.safe_load((RBAC / name).read_text())["items"]:
            api.create(item)
    reset(cluster)
    return cluster


def reset(cluster, platform="GCP"):
    """A clean cluster with a new id: no Machines, no pods, and four settled operators at revision 1."""
    api = cluster.api
    for path in (MACHINES, *map(pods_path, OPERATORS)):
        api.delete(path)
        for held in api.items(path):
            api.patch(f"{path}/{held['metadata']['name']}", {"metadata": {"finalizers": None}})
    api.delete(MACHINES.removesuffix("machines") + "machinesets")
    api.delete(f"/apis/machine.openshift.io/v1/namespaces/{MACHINE_NAMESPACE}/controlplanemachinesets")
    api.delete("/apis/config.openshift.io/v1/clusteroperators")
    replace(
        cluster,
        objects.cluster_version(VERSIONS[cluster.kubernetes]),
        objects.infrastructure(platform),
        objects.cluster_operator("kube-apiserver"),
        *(objects.operator(namespace, 1) for namespace in OPERATORS),
    )


def replace(cluster, *replacements):
    for obj in replacements:
        cluster.api.delete(object_path(obj))
    return cluster.api.create_all(replacements)


def cluster_id(cluster):
    return cluster.api.get(CLUSTER_VERSION)["spec"]["clusterID"]


def add_unlabelled_gcp_machines(cluster):
    """Three masters and three workers whose TYPE, REGION and ZONE columns are empty."""
    suffixes = ("m-0", "m-1", "m-2", "w-a-767hc", "w-b-884jb", "w-c-5x2lq")
    zones = (f"us-central1-{letter}" for letter in "abcabc")
    cluster.api.create_all(
        objects.gcp_machine(f"jhou-bttbb-{suffix}", zone) for suffix, zone in zip(suffixes, zones, strict=True)
    )


def add_revisions(cluster, count=8, namespace=APISERVER, nodes=NODES):
    """Installer pods of revisions 1 to `count`, with the operator settled at the last."""
    replace(cluster, objects.operator(namespace, count, nodes))
    cluster.api.create_all(objects.revisions(count, namespace, nodes))


def add_reported_pod_listing(cluster):
    """The pods as the bug report lists them: two revisions in one namespace, and an OOMKilled pod in another."""
    add_revisions(cluster, 2)
    states = ({}, {"phase": "Failed", "reason": "OOMKilled"}, {})
    cluster.api.create_all(
        objects.installer(1, node, CONTROLLER_MANAGER, **state) for node, state in zip(NODES, states, strict=True)
    )
    cluster.api.create_all(
        objects.pod(namespace, f"{namespace}-{node}", node, namespace, phase="Running")
        for namespace in (APISERVER, CONTROLLER_MANAGER)
        for node in NODES
    )
