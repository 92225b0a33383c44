"""Builders for the objects that an OpenShift cluster would hold. Tests also get the lab's own builders here."""

from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.openshift import (
    LONG_AGO,
    MACHINE_NAMESPACE,
    NODES,
    cluster_operator,
    cluster_version,
    conditions,
    infrastructure,
    namespace,
    new_object,
    operator,
)

__all__ = ["cluster_operator", "cluster_version", "conditions", "infrastructure", "namespace", "operator"]

APISERVER = "openshift-kube-apiserver"


def machine(name, provider_spec, labels=None, **status):
    spec = {"providerSpec": {"value": provider_spec}}
    status = {"phase": "Running", **status}
    return new_object(
        "machine.openshift.io/v1beta1", "Machine", name, MACHINE_NAMESPACE, labels, spec=spec, status=status
    )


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
    return new_object(f"machine.openshift.io/{version}", kind, name, MACHINE_NAMESPACE, spec={"selector": selector})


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
    return new_object("v1", "Pod", name, namespace, {"app": app}, spec=spec, status=status)


def installer(revision, node=NODES[0], namespace=APISERVER, retry=0, **state):
    name = f"installer-{revision}-{f'retry-{retry}-' if retry else ''}{node}"
    return pod(namespace, name, node, "installer", **state)


def pruner(revision, node=NODES[0], namespace=APISERVER, **state):
    return pod(namespace, f"revision-pruner-{revision}-{node}", node, "pruner", **state)


def revisions(count, namespace=APISERVER, nodes=NODES):
    return [installer(revision, node, namespace) for revision in range(1, count + 1) for node in nodes]
