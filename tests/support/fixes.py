"""The objects that the built-in fixes act on: signed certificate requests, Jobs and rendered MachineConfigs."""

import base64
import ipaddress
from datetime import timedelta

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from lab import openshift
from support.checks import NOW, ago, condition, resource

KEY = ec.generate_private_key(ec.SECP256R1())
BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
BOOTSTRAPPER_GROUPS = [
    "system:serviceaccounts",
    "system:serviceaccounts:openshift-machine-config-operator",
    "system:authenticated",
]
SERVING, CLIENT = "kubernetes.io/kubelet-serving", "kubernetes.io/kube-apiserver-client-kubelet"
ADDRESS = "192.0.2.7"
PULL_SECRET = "c2VjcmV0LXB1bGwtdG9rZW4tMTIzNDU2"


def grant(cluster, *files):
    """Add files of examples/rbac to the rights of the lab's users, until the cluster is reset."""
    cluster.load([item for name in files for item in yaml.safe_load((openshift.RBAC / name).read_text())["items"]])


def encoded(pem):
    return base64.b64encode(pem).decode()


def alternative_name(name):
    if not isinstance(name, str):
        return name
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def signed(common_names, names=(), organizations=("system:nodes",)):
    """A certificate request as PEM."""
    subject = [x509.NameAttribute(x509.OID_ORGANIZATION_NAME, each) for each in organizations]
    subject += [x509.NameAttribute(x509.OID_COMMON_NAME, each) for each in common_names]
    builder = x509.CertificateSigningRequestBuilder().subject_name(x509.Name(subject))
    if names:
        builder = builder.add_extension(x509.SubjectAlternativeName(list(map(alternative_name, names))), False)
    return builder.sign(KEY, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def serving_request(name="csr-1", node="w-0", minutes=30, pem=None, **spec):
    spec = {
        "signerName": SERVING,
        "username": f"system:node:{node}",
        "groups": ["system:nodes", "system:authenticated"],
        "usages": ["digital signature", "server auth"],
        "request": encoded(pem or signed([f"system:node:{node}"], [node, ADDRESS])),
        **spec,
    }
    return resource("certificates.k8s.io/v1", "CertificateSigningRequest", name, minutes=minutes, spec=spec)


def client_request(name="csr-1", node="w-0", minutes=30, pem=None, **spec):
    spec = {
        "signerName": CLIENT,
        "username": BOOTSTRAPPER,
        "groups": BOOTSTRAPPER_GROUPS,
        "usages": ["digital signature", "client auth"],
        **spec,
    }
    return serving_request(name, node, minutes, pem or signed([f"system:node:{node}"]), **spec)


def machine(node="w-0", joined=True, minutes=40, name=None, addresses=None, metadata=None):
    addresses = addresses or {"InternalDNS": node, "InternalIP": ADDRESS}
    status = {"addresses": [{"type": kind, "address": address} for kind, address in addresses.items()]}
    if joined:
        status["nodeRef"] = {"kind": "Node", "name": node}
    place = ("machine.openshift.io/v1beta1", "Machine", name or f"machine-{node}", "openshift-machine-api")
    return resource(*place, minutes=minutes, metadata=metadata, spec={}, status=status)


def certificate(days_left, days_old=100):
    """A self-signed certificate as PEM."""
    name = x509.Name([x509.NameAttribute(x509.OID_COMMON_NAME, "*.apps.example.com")])
    validity = (NOW - timedelta(days=days_old), NOW + timedelta(days=days_left))
    builder = x509.CertificateBuilder(name, name, KEY.public_key(), 1, *validity)
    return builder.sign(KEY, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def job(name, outcome, minutes, owner="nightly", namespace="openshift-logging", ended=None, **status):
    """A Job that began so many minutes ago, and ended a minute later. `owner` is its CronJob's UID."""
    cron_job = {"apiVersion": "batch/v1", "kind": "CronJob", "name": "nightly", "uid": owner, "controller": True}
    reason = "BackoffLimitExceeded" if outcome == "Failed" else ""
    conditions = [condition(outcome, minutes=minutes - 1 if ended is None else ended, reason=reason)] if outcome else []
    pod = {"restartPolicy": "Never", "containers": [{"name": "run", "image": "example.invalid/run"}]}
    labels = {"job-name": name}
    template = {"metadata": {"labels": labels}, "spec": pod}
    return resource(
        *("batch/v1", "Job", name, namespace),
        minutes=minutes,
        metadata={"ownerReferences": [cron_job] if owner else []},
        spec={"manualSelector": True, "selector": {"matchLabels": labels}, "template": template},
        status={"startTime": ago(minutes), "conditions": conditions, **status},
    )


def rendered(name, minutes=6000, generated=True):
    annotations = {"machineconfiguration.openshift.io/generated-by-controller-version": "abc"} if generated else {}
    file = {"path": "/var/lib/kubelet/config.json", "contents": {"source": f"data:,{PULL_SECRET}"}}
    return resource(
        *("machineconfiguration.openshift.io/v1", "MachineConfig", name),
        minutes=minutes,
        metadata={"annotations": annotations},
        spec={"config": {"ignition": {"version": "3.4.0"}, "storage": {"files": [file]}}},
    )
