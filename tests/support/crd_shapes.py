"""Short ways to write CRDs, schemas and objects of them."""

import json

from lab import crds
from lab.crds import OPEN, STRING, crd, record

__all__ = ["OPEN", "STRING", "crd", "record"]

PRESERVE = "x-kubernetes-preserve-unknown-fields"
EMBEDDED = "x-kubernetes-embedded-resource"
INT_OR_STRING = {"x-kubernetes-int-or-string": True}
INTEGER = {"type": "integer"}
GROUP = "example.com"


def array(items, **rest):
    return {"type": "array", "items": items, **rest}


def mapping(values):
    return {"type": "object", "additionalProperties": values}


def with_spec(kind, spec, group=GROUP, **options):
    return crd(kind, group, schema=record(spec=spec), **options)


def add_version(definition, name, schema, served=True, **fields):
    """The CRD with one more version, which is not the storage version."""
    version = {"name": name, "served": served, "storage": False, "schema": {"openAPIV3Schema": schema}, **fields}
    return {**definition, "spec": {**definition["spec"], "versions": [*definition["spec"]["versions"], version]}}


def as_v1beta1(definition, **spec_fields):
    """A v1beta1 CRD. What all versions share moves to the top, as that API demands."""
    legacy = json.loads(json.dumps(definition))
    legacy["apiVersion"] = "apiextensions.k8s.io/v1beta1"
    spec = legacy["spec"]
    for key, shared in (("schema", "validation"), ("subresources", "subresources")):
        values = [version.get(key) for version in spec["versions"]]
        if values[0] and all(value == values[0] for value in values):
            spec[shared] = values[0]
            for version in spec["versions"]:
                del version[key]
    spec.update(spec_fields)
    spec = {key: value for key, value in spec.items() if value is not None}
    return {**legacy, "spec": spec}


def instance(definition, name="sample", version="v1", **content):
    spec = definition["spec"]
    metadata = {"name": name, **content.pop("metadata", {})}
    return {"apiVersion": f"{spec['group']}/{version}", "kind": spec["names"]["kind"], "metadata": metadata, **content}


def machine_config(name="99-ssh", **user):
    config = {"ignition": {"version": "2.2.0"}, "passwd": {"users": [{"name": "core", **user}]}}
    return {
        "apiVersion": "machineconfiguration.openshift.io/v1",
        "kind": "MachineConfig",
        "metadata": {"name": name},
        "spec": {"config": config},
    }


def problems(item):
    """A manifest's problems as {path: code}. A path that is reported twice fails the test."""
    found = {problem["path"]: problem["code"] for problem in item["problems"]}
    assert len(found) == len(item["problems"]), item["problems"]
    return found


def legacy_machine_config(passwd):
    """The shape of the MachineConfig CRD on OpenShift 4.2. With `passwd` "pruned", it is the one without that field."""
    definition = as_v1beta1(crds.machine_config(passwd))
    return json.loads(json.dumps(definition).replace(f', "{PRESERVE}": true', ""))


def outcomes(result):
    """Each manifest's verdict, by its name."""
    return {item["name"]: item["verdict"] for item in result["manifests"]}


def severities(result):
    return {finding["severity"] for finding in result["findings"]}


def write_files(folder, files):
    """Each file's content is a text, or data to write as JSON."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder
