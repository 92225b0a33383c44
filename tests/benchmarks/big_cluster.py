"""A cluster of any size, with 40 pods and 4 copied ClusterServiceVersions for each node, and faults in proportion."""

import base64
import json

from lab.cluster import wait_for
from support import checks, health

from . import realistic

PLATFORM_PODS, USERS_PODS, FINISHED_PODS = 12, 26, 2
"""On each node. The platform's are those of DaemonSets, each in a namespace of its own."""
OPERATORS = 10
NODES_FOR_EACH_FAULT = 25

_STORED_IN = {
    "Namespace": "namespaces",
    "Node": "minions",
    "Pod": "pods",
    "ClusterServiceVersion": "operators.coreos.com/clusterserviceversions",
}
_MOST_IN_A_TRANSACTION = 100
_POD = realistic.installer(1, "node", "namespace")


def faults(nodes):
    """How many findings of some codes an audit must give."""
    count = nodes // NODES_FOR_EACH_FAULT
    return {"node_not_ready": count, "pod_stuck": count, "pod_crash_looping": min(count, PLATFORM_PODS)}


def fill(cluster, nodes):
    """Returns a description of its size."""
    originals = [_service_version(number, "ops") for number in range(OPERATORS)]
    cluster.load([*originals, checks.pool("worker", machines=nodes)])
    projects = [f"project-{number}" for number in range(nodes * 4 // OPERATORS)]
    namespaces = [*projects, *(f"openshift-daemon-{number}" for number in range(PLATFORM_PODS))]
    copies = [_service_version(number, project) for project in projects for number in range(OPERATORS)]
    pods = [pod for number in range(nodes) for pod in _pods_on(number, projects[number % len(projects)])]
    _store(cluster, [*map(health.namespace, namespaces), *map(_node, range(nodes)), *copies, *pods])
    if pods:
        # The server's cache has caught up once it has the last pod.
        last = pods[-1]["metadata"]
        path = f"/api/v1/namespaces/{last['namespace']}/pods/{last['name']}?resourceVersion=0"
        wait_for(lambda: cluster.api.find(path), "the server's cache")
    return f"{nodes:,} nodes, {len(pods):,} pods and {len(copies):,} copied CSVs"


def _is_down(number):
    return number % NODES_FOR_EACH_FAULT == 0


def _node(number):
    """About 10 kB, most of it the list of images."""
    node = checks.node(f"worker-{number}", *([health.down()] if _is_down(number) else []))
    names = (f"registry.lab.test/openshift/release@sha256:{number:032x}{image:032x}" for image in range(50))
    node["status"]["images"] = [{"names": [name], "sizeBytes": 500_000_000} for name in names]
    return node


def _pods_on(number, project):
    """A node that is down holds a pod that cannot end. On the next node, one of the platform's pods crashes."""
    node, fault = f"worker-{number}", number // NODES_FOR_EACH_FAULT
    for daemon in range(PLATFORM_PODS):
        is_crashing = _is_down(number - 1) and daemon == fault % PLATFORM_PODS
        place = {"namespace": f"openshift-daemon-{daemon}", "owner": ("DaemonSet", "daemon")}
        yield _pod(f"daemon-{number}", node, health.crashing() if is_crashing else None, **place)
    for app in range(USERS_PODS):
        deleted = {"deletionTimestamp": checks.ago(90)} if _is_down(number) and app == 0 else {}
        yield _pod(f"app-{number}-{app}", node, None, namespace=project, app=f"app-{number}", metadata=deleted)
    for job in range(FINISHED_PODS):
        yield _pod(f"job-{number}-{job}", node, {"phase": "Succeeded"}, namespace=project, owner=("Job", "job"))


def _pod(name, node, status, **keywords):
    """It has the spec of an installer pod, for that pod's real size."""
    return health.pod(name, status, spec={**_POD["spec"], "nodeName": node}, **keywords)


def _service_version(number, namespace):
    """About 25 kB. OLM copies each of those in `ops` to every other namespace."""
    copied = {"reason": "Copied", "metadata": {"labels": {"olm.copiedFrom": "ops"}}} if namespace != "ops" else {}
    version = health.service_version(f"operator-{number}.v1", "Succeeded", namespace=namespace, **copied)
    version["spec"]["description"] = "What this operator does, at length. " * 700
    return version


def _store(cluster, objects):
    """Straight into etcd, since the API would take minutes. None of these objects holds an address."""
    for start in range(0, len(objects), _MOST_IN_A_TRANSACTION):
        puts = [{"request_put": _entry(obj)} for obj in objects[start : start + _MOST_IN_A_TRANSACTION]]
        cluster.storage._call("txn", {"success": puts})


def _entry(obj):
    metadata = obj["metadata"]
    del metadata["resourceVersion"]
    key = "/".join(filter(None, ("/registry", _STORED_IN[obj["kind"]], metadata.get("namespace"), metadata["name"])))
    return {
        "key": base64.b64encode(key.encode()).decode(),
        "value": base64.b64encode(json.dumps(obj).encode()).decode(),
    }
