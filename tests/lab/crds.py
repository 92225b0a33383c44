"""The lab's own small CRDs: OpenShift's names and columns, with only as much schema as the jobs depend on."""

from .api import ApiError
from .cluster import wait_for

OPEN = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
STRING = {"type": "string"}
OPERATORS = {
    "openshift-kube-apiserver": "KubeAPIServer",
    "openshift-kube-controller-manager": "KubeControllerManager",
    "openshift-kube-scheduler": "KubeScheduler",
    "openshift-etcd": "Etcd",
}


def record(**properties):
    return {"type": "object", "properties": properties}


def crd(kind, group, version="v1", schema=OPEN, scope="Cluster", short_names=(), **version_fields):
    plural = f"{kind.lower()}s"
    served = {"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": plural, "shortNames": list(short_names)},
            "versions": [{**served, **version_fields}],
        },
    }


def machine(columns_read_labels=True):
    paths = {
        "Type": (r".metadata.labels.machine\.openshift\.io/instance-type", ".spec.providerSpec.value.instanceType"),
        "Region": (r".metadata.labels.machine\.openshift\.io/region", ".spec.providerSpec.value.placement.region"),
        "Zone": (
            r".metadata.labels.machine\.openshift\.io/zone",
            ".spec.providerSpec.value.placement.availabilityZone",
        ),
    }
    columns = [{"name": "Phase", "type": "string", "jsonPath": ".status.phase"}] + [
        {"name": name, "type": "string", "jsonPath": label if columns_read_labels else spec}
        for name, (label, spec) in paths.items()
    ]
    fields = {"additionalPrinterColumns": columns, "subresources": {"status": {}}}
    return crd("Machine", "machine.openshift.io", "v1beta1", scope="Namespaced", **fields)


def machine_config(passwd="preserved"):
    """`passwd` is the verdict that spec.config.passwd gets: preserved, declared or pruned."""
    users = {"type": "array", "items": record(name=STRING, sshAuthorizedKeys={"type": "array", "items": STRING})}
    siblings = {"ignition": OPEN, "storage": OPEN, "systemd": OPEN}
    config = {
        "preserved": OPEN,
        "declared": record(**siblings, passwd=record(users=users)),
        "pruned": record(**siblings),
    }
    schema = record(spec=record(config=config[passwd], osImageURL=STRING, fips={"type": "boolean"}))
    return crd("MachineConfig", "machineconfiguration.openshift.io", schema=schema, short_names=["mc"])


def standard():
    status = {"subresources": {"status": {}}}
    return [
        machine(),
        machine_config(),
        crd("MachineSet", "machine.openshift.io", "v1beta1", scope="Namespaced"),
        crd("ControlPlaneMachineSet", "machine.openshift.io", scope="Namespaced"),
        *(
            crd(kind, "config.openshift.io", **status)
            for kind in ("ClusterVersion", "Infrastructure", "ClusterOperator")
        ),
        *(crd(kind, "operator.openshift.io", **status) for kind in OPERATORS.values()),
    ]


def _path(definition):
    return f"/apis/{definition['apiVersion']}/customresourcedefinitions"


def install(api, *definitions):
    """Create CRDs, in place of any with the same names, and wait until they are served and discoverable."""
    for definition in definitions:
        remove(api, definition["metadata"]["name"])
        api.request("POST", _path(definition), definition)
    for definition in definitions:
        spec = definition["spec"]
        for version in spec.get("versions") or [{"name": spec["version"], "served": True}]:
            if version["served"]:
                root = f"/apis/{spec['group']}/{version['name']}"
                wait_for(lambda: _served(api, root, spec["names"]["plural"]), root)  # noqa: B023


def _served(api, root, plural):
    try:
        listed = any(resource["name"] == plural for resource in api.get(root)["resources"])
        grouped = any(group["name"] == root.split("/")[2] for group in api.get("/apis")["groups"])
        return listed and grouped and "items" in api.get(f"{root}/{plural}")
    except ApiError:
        return False


def remove(api, name):
    """Delete a CRD with its objects, and wait until it is gone."""
    path = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}"

    def gone():
        try:
            api.get(path)
        except ApiError as error:
            return error.status == 404
        return False

    api.delete(path)
    wait_for(gone, f"{name} to go")
