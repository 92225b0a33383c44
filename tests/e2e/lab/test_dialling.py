"""No loaded object makes a lab server dial. Each address here is that of the test's own listener."""

import base64
import select
import socket
from contextlib import contextmanager

import pytest

from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.crds import with_version
from lab import crds, objects
from lab.api import ApiError, object_path
from lab.cluster import wait_for
from lab.objects import new_object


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


def api_service(group, available, port):
    backend = {"namespace": "shop", "name": "metrics", "port": port}
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 1, "service": backend}
    status = {"conditions": objects.conditions(Available=available)}
    return new_object("apiregistration.k8s.io/v1", "APIService", f"v1.{group}", spec=spec, status=status)


def service_on_loopback():
    return new_object("v1", "Service", "metrics", "shop", spec={"type": "ExternalName", "externalName": "localhost"})


@contextmanager
def created_as_it_is(server, obj):
    server.api.create(obj)
    try:
        yield
    finally:
        server.api.delete(object_path(obj))


def refusal_of_a_config_map(server):
    try:
        body = new_object("v1", "ConfigMap", "settings")
        server.api.request("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", body)
    except ApiError as error:
        return str(error)
    return None


def test_a_nodes_kubelet_is_not_dialled(server, listener):
    status = {
        "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": listener.port}},
    }
    pod = objects.pod("shop", "web", "n", "web", phase="Running")
    node = new_object("v1", "Node", "n", status=status)
    server.load([node, pod])
    assert "addresses" not in server.api.get(object_path(node))["status"]

    # Not even a node that is given an address afterwards is dialled.
    server.api.patch(f"{object_path(node)}/status", {"status": status})
    for path in (f"{object_path(pod)}/log", f"{object_path(node)}/proxy/healthz"):
        with pytest.raises(ApiError, match="no preferred addresses"):
            server.api.get(path)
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

    # The server takes up webhooks in order. Once it dials a later one, it has also considered the loaded ones.
    with socket.create_server(("127.0.0.1", 0)) as listening:
        control = Listener(listening)
        live = webhooks("ValidatingWebhookConfiguration", f"https://127.0.0.1:{control.port}")
        live["metadata"]["name"] = "live"
        with created_as_it_is(server, live):
            wait_for(lambda: refusal_of_a_config_map(server), "the live webhook")
        assert control.was_dialled()
    wait_for(lambda: not refusal_of_a_config_map(server), "the live webhook to go")
    assert not listener.was_dialled()


def test_a_conversion_webhook_is_not_dialled(server, listener):
    definition = with_version(crds.crd("Widget", "example.org"), "v2")
    client = {
        "url": f"https://127.0.0.1:{listener.port}",
        "caBundle": base64.b64encode(server.ca_file.read_bytes()).decode(),
    }
    hook = {"clientConfig": client, "conversionReviewVersions": ["v1"]}
    definition["spec"]["conversion"] = {"strategy": "Webhook", "webhook": hook}

    server.load([new_object("example.org/v1", "Widget", "w"), definition])

    assert server.api.names("/apis/example.org/v2/widgets") == ["w"]
    assert not listener.was_dialled()


def test_an_available_api_service_is_left_out_and_an_unavailable_one_stays_so(server, listener):
    up, down = api_service("up.example.net", True, listener.port), api_service("down.example.net", False, listener.port)

    loaded = server.load([service_on_loopback(), up, down])

    assert loaded.left_out == ["APIService v1.up.example.net"]
    assert server.api.find(object_path(up)) is None

    def verdict():
        (available,) = server.api.get(object_path(down))["status"]["conditions"]
        return available.get("reason") and available

    available = wait_for(verdict, "the server to look for the backend")
    assert (available["status"], available["reason"]) == ("False", "ServiceNotFound")
    assert available["lastTransitionTime"] == objects.LONG_AGO
    assert not listener.was_dialled()


def test_an_api_service_that_was_not_loaded_reaches_a_dead_end(cluster, listener):
    cluster.load([service_on_loopback()])
    live = api_service("live.example.net", True, listener.port)
    del live["status"]
    with created_as_it_is(cluster, live):
        wait_for(lambda: "no-way-out" in str(cluster.api.get(object_path(live))["status"]), "a failed dial", 30)
    assert not listener.was_dialled()


def test_a_webhook_that_was_not_loaded_cannot_leave_loopback(server, listener):
    # Linux takes 0.0.0.0 to our own listener, while the server takes it for another host.
    configuration = webhooks("ValidatingWebhookConfiguration", f"https://0.0.0.0:{listener.port}")
    with created_as_it_is(server, configuration):
        assert "proxyconnect" in wait_for(lambda: refusal_of_a_config_map(server), "the webhook")
    wait_for(lambda: not refusal_of_a_config_map(server), "the webhook to go")
    assert not listener.was_dialled()
