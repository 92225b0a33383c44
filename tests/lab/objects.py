"""Builders for the objects that an OpenShift cluster would hold."""

import uuid

from .crds import OPERATORS

MACHINE_NAMESPACE = "openshift-machine-api"
APISERVER = "openshift-kube-apiserver"
NODES = ("ip-10-0-0-29.ec2.internal", "ip-10-0-25-163.ec2.internal", "ip-10-0-42-244.ec2.internal")
LONG_AGO = "2024-01-01T00:00:00Z"


def _object(api_version, kind, name, namespace=None, labels=None, **body):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    return {"apiVersion": api_version, "kind": kind, "metadata": {k: v for k, v in metadata.items() if v}, **body}


def conditions(**states):
    return [{"type": kind, "status": str(state), "lastTransitionTime": LONG_AGO} for kind, state in states.items()]


def namespace(name):
    return _object("v1", "Namespace", name)


def cluster_version(version, upgrading=False):
    status = {"desired": {"version": version}, "conditions": conditions(Available=True, Progressing=upgrading)}
    spec = {"clusterID": str(uuid.uuid4())}
    return _object("config.openshift.io/v1", "ClusterVersion", "version", spec=spec, status=status)


def infrastructure(platform):
    status = {"platformStatus": {"type": platform}}
    return _object("config.openshift.io/v1", "Infrastructure", "cluster", spec={}, status=status)


def cluster_operator(name, degraded=False):
    status = {"conditions": conditions(Available=True, Degraded=degraded)}
    return _object("config.openshift.io/v1", "ClusterOperator", name, spec={}, status=status)


def machine(name, provider_spec, labels=None, **status):
    spec = {"providerSpec": {"value": provider_spec}}
    status = {"phase": "Running", **status}
    return _object("machine.openshift.io/v1beta1", "Machine", name, MACHINE_NAMESPACE, labels, spec=spec, status=status)


def gcp_machine(name, zone="us-central1-a", labels=None, **status):
    spec = {"kind": "GCPMachineProviderSpec", "machineType": "n1-standard-4", "region": "us-central1", "zone": zone}
    return machine(name, spec, labels, **status)


def aws_machine(name, zone="us-east-1a", labels=None):
    placement = {"region": "us-east-1", "availabilityZone": zone}
    return machine(
        name, {"kind": "AWSMachineProviderConfig", "instanceType": "m6i.xlarge", "placement": placement}, labels
    )


def machine_set(name, selector, kind="MachineSet"):
    version = "v1beta1" if kind == "MachineSet" else "v1"
    return _object(f"machine.openshift.io/{version}", kind, name, MACHINE_NAMESPACE, spec={"selector": selector})


def operator(namespace, latest, nodes=NODES, **spec):
    """A static-pod operator whose nodes have all reached revision `latest`."""
    status = {
        "latestAvailableRevision": latest,
        "nodeStatuses": [{"nodeName": node, "currentRevision": latest} for node in nodes],
        "conditions": conditions(NodeInstallerDegraded=False),
    }
    spec = {"managementState": "Managed", **spec}
    return _object("operator.openshift.io/v1", OPERATORS[namespace], "cluster", spec=spec, status=status)


def pod(namespace, name, node, app, phase="Succeeded", reason=None, finished=LONG_AGO):
    image = "registry.lab.test/operator:1"
    spec = {"nodeName": node, "restartPolicy": "Never", "containers": [{"name": app, "image": image}]}
    status = {"phase": phase}
    if phase in ("Succeeded", "Failed"):
        failed = phase == "Failed"
        end = {
            "exitCode": int(failed),
            "reason": reason or ("Error" if failed else "Completed"),
            "finishedAt": finished,
        }
        container = {"name": app, "image": image, "imageID": "", "ready": False, "restartCount": 0}
        status["containerStatuses"] = [{**container, "state": {"terminated": end}}]
    return _object("v1", "Pod", name, namespace, {"app": app}, spec=spec, status=status)


def installer(revision, node=NODES[0], namespace=APISERVER, retry=0, **state):
    name = f"installer-{revision}-{f'retry-{retry}-' if retry else ''}{node}"
    return pod(namespace, name, node, "installer", **state)


def pruner(revision, node=NODES[0], namespace=APISERVER, **state):
    return pod(namespace, f"revision-pruner-{revision}-{node}", node, "pruner", **state)


def revisions(count, namespace=APISERVER, nodes=NODES):
    return [installer(revision, node, namespace) for revision in range(1, count + 1) for node in nodes]
