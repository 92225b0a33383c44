"""Loading objects into a lab server, and that none of them makes it dial."""

import base64
import select
import socket

import pytest

from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.crds import with_version
from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.loader import load
from lab import crds, objects, openshift
from lab.api import ApiError, object_path
from lab.cluster import LabError, wait_for
from lab.objects import new_object

CONDITIONS = objects.conditions(Ready=True)


@pytest.fixture(params=["1.17", "1.34"])
def server(request, lab):
    return lab.openshift(request.param)


class Listener:
    """A loopback port that only notes whether anything connected."""

    def __init__(self, listening):
        self._socket = listening
        self.port = listening.getsockname()[1]

    def was_dialled(self):
        return bool(select.select([self._socket], [], [], 0)[0])


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield Listener(listening)


def config_map(name="settings", namespace="shop", **body):
    return new_object("v1", "ConfigMap", name, namespace, **body)


def webhooks(kind, url):
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]}
    hook = {
        "name": "policy.example.com",
        "clientConfig": {"url": url},
        "rules": [rule],
        "sideEffects": "None",
        "timeoutSeconds": 1,
        "admissionReviewVersions": ["v1"],
    }
    return new_object("admissionregistration.k8s.io/v1", kind, "policy", webhooks=[hook])


def test_an_object_brings_its_kind_its_namespace_and_its_status(server):
    given = [
        new_object("example.com/v1", "Policy", "a", "shop", spec={"any": [1]}, status={"conditions": CONDITIONS}),
        new_object("example.com/v2", "Policy", "b", "shop"),
        new_object("config.openshift.io/v1", "DNS", "cluster", spec={"baseDomain": "example.com"}),
        new_object("gateway.networking.k8s.io/v1", "Gateway", "edge", "shop"),
        new_object("v1", "Node", "n", status={"conditions": CONDITIONS}),
        config_map(namespace=None),
    ]
    loaded = server.load(iter(given))

    generated = ["policies.example.com", "dnses.config.openshift.io", "gateways.gateway.networking.k8s.io"]
    assert loaded.generated_crds == generated
    for obj in given[:4]:
        stored = server.api.get(object_path(obj))
        assert (stored.get("spec"), stored.get("status")) == (obj.get("spec"), obj.get("status"))
    assert server.api.get("/api/v1/nodes/n")["status"]["conditions"][0]["status"] == "True"
    assert server.api.find("/api/v1/namespaces/default/configmaps/settings")

    openshift.reset(server)
    assert [path for path in loaded.created if server.api.find(path)] == []


def test_an_object_that_exists_is_merged_into(cluster):
    before = openshift.cluster_id(cluster)
    cluster.load(
        [new_object("config.openshift.io/v1", "ClusterVersion", "version", status={"desired": {"version": "4.16.2"}})]
    )
    assert cluster.api.get(openshift.CLUSTER_VERSION)["status"]["desired"] == {"version": "4.16.2"}
    assert openshift.cluster_id(cluster) == before


def test_objects_as_another_server_returned_them(server):
    pod = objects.pod("shop", "router", "n", "router", phase="Running")
    pod["metadata"].update(uid="1", resourceVersion="7", deletionTimestamp=objects.LONG_AGO)
    pod["spec"].update(priorityClassName="openshift-user-critical", priority=1000, serviceAccountName="router")
    pod["spec"]["containers"][0]["securityContext"] = {"privileged": True}
    namespace = new_object("v1", "Namespace", "shop", labels={"pod-security.kubernetes.io/enforce": "restricted"})
    namespace["metadata"]["deletionTimestamp"] = objects.LONG_AGO
    service = new_object("v1", "Service", "web", "shop", spec={"clusterIP": "172.30.0.9", "ports": [{"port": 80}]})

    server.load([pod, service, namespace])

    stored = server.api.get(object_path(pod))
    assert stored["metadata"]["deletionTimestamp"]
    assert stored["status"]["phase"] == "Running"
    assert server.api.get(object_path(namespace))["status"]["phase"] == "Terminating"
    assert server.api.get(object_path(service))["spec"]["clusterIP"].startswith("127.")


def test_a_refused_object_is_named_and_the_rest_are_loaded(cluster):
    secret = new_object("v1", "Secret", "key", "default", data={"key": {"hunter2": 1}})
    given = [
        config_map("Not A Name", "default"),
        new_object("apps/v1beta1", "Deployment", "old", "default"),
        new_object("networking.k8s.io/v1", "Ingres", "typo", "default"),
        {"apiVersion": "v1", "kind": "Pod"},
        secret,
    ]
    refused = sorted(load(cluster.api, given).refused)
    assert refused[0] == "A Pod has no metadata.name that is text."
    assert refused[1].startswith("ConfigMap default/Not A Name: 422: ")
    assert refused[2:] == [
        "Deployment default/old: this Kubernetes version has no such kind in apps/v1beta1.",
        "Ingres default/typo: this Kubernetes version has no such kind in networking.k8s.io/v1.",
        "Secret default/key: the server answered 400.",
    ]
    with pytest.raises(LabError, match="refused 5 objects"):
        cluster.load([*given, config_map()])
    assert cluster.api.find(object_path(config_map()))


def test_a_nodes_kubelet_is_not_dialled(server, listener):
    status = {
        "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": listener.port}},
    }
    pod = objects.pod("shop", "web", "n", "web", phase="Running")
    server.load([new_object("v1", "Node", "n", status=status), pod])
    with pytest.raises(ApiError, match="no preferred addresses"):
        server.api.get(f"{object_path(pod)}/log")
    assert not listener.was_dialled()


def test_no_pod_or_service_can_be_proxied_to(server):
    pod = objects.pod("shop", "web", "n", "web", phase="Running")
    pod["status"].update(podIP="192.0.2.1", podIPs=[{"ip": "192.0.2.1"}])
    address = {"ip": "192.0.2.1", "targetRef": {"kind": "Pod", "namespace": "shop", "name": "web"}}
    endpoints = new_object(
        "v1", "Endpoints", "web", "shop", subsets=[{"addresses": [address], "ports": [{"port": 80}]}]
    )
    server.load([pod, endpoints])
    assert not {"podIP", "podIPs"} & server.api.get(object_path(pod))["status"].keys()
    assert server.api.get(object_path(endpoints))["subsets"][0]["addresses"] == [{"ip": "192.0.2.1"}]


def test_webhooks_stay_and_are_never_called(server, listener):
    kinds = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
    configurations = [webhooks(kind, f"https://127.0.0.1:{listener.port}") for kind in kinds]
    server.load(configurations)
    for configuration in configurations:
        assert server.api.get(object_path(configuration))["webhooks"][0]["failurePolicy"] == "Fail"
    server.load(
        config_map(f"c{number}", labels={"fleetward.io/lab": "x"} if number % 2 else None) for number in range(40)
    )
    assert not listener.was_dialled()


def test_a_conversion_webhook_and_an_api_service_are_not_dialled(server, listener):
    definition = with_version(crds.crd("Widget", "example.org"), "v2")
    client = {
        "url": f"https://127.0.0.1:{listener.port}",
        "caBundle": base64.b64encode(server.ca_file.read_bytes()).decode(),
    }
    hook = {"clientConfig": client, "conversionReviewVersions": ["v1"]}
    definition["spec"]["conversion"] = {"strategy": "Webhook", "webhook": hook}
    backend = {"namespace": "shop", "name": "metrics", "port": listener.port}
    api_service = new_object("apiregistration.k8s.io/v1", "APIService", "v1.example.net", spec={"service": backend})

    loaded = server.load([new_object("example.org/v1", "Widget", "w"), definition, api_service])

    assert server.api.names("/apis/example.org/v2/widgets") == ["w"]
    assert loaded.left_out == ["APIService v1.example.net"]
    assert server.api.find(object_path(api_service)) is None
    assert not listener.was_dialled()


def test_a_webhook_that_was_not_loaded_cannot_leave_loopback(server, listener):
    # Linux takes 0.0.0.0 to our own listener, while the server takes it for another host.
    configuration = webhooks("ValidatingWebhookConfiguration", f"https://0.0.0.0:{listener.port}")
    server.api.create(configuration)

    def refusal():
        try:
            server.api.request("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", config_map(namespace=None))
        except ApiError as error:
            return str(error)
        return None

    try:
        assert "proxyconnect" in wait_for(refusal, "the webhook")
    finally:
        server.api.delete(object_path(configuration))
        wait_for(lambda: not refusal(), "the webhook to go")
    assert not listener.was_dialled()
