"""Whatever goes wrong on the way to the server, a task ends in time, names the cause and is never clean."""

import gzip
import json

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._api import client, transport
from lab import objects, openshift
from support.ansible import run_job
from support.proxies import Exchange, cut_short, drip, page, silence, status
from support.results import assert_one_sentence, codes, outcomes

LIST_PODS = f"GET {openshift.pods_path()}\\?"

FAULTS = {
    "silence": (silence, "timed out after 1s"),
    "dripping body": (drip(b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n"), "timed out after 1s"),
    "dripping headers": (drip(b"HTTP/1.1 200 OK\r\nX-Slow: "), "timed out after 1s"),
    "html 200": (page(200), "200 OK with an HTML page"),
    "html 404": (page(404), "404 Not Found with an HTML page"),
    "other json 404": (page(404, b'{"error": "no route"}', "application/json"), "404 Not Found with something"),
    "empty 200": (page(200, b"", "application/json"), "other than a whole Kubernetes API reply"),
    "redirect": (status(302, Location="/login"), "302 Found"),
    "400": (status(400, "bad request line"), "400 Bad Request (bad request line)"),
    "401": (status(401), "credentials were rejected"),
    "403": (page(403), "forbidden"),
    "429": (status(429), "429 Too Many Requests"),
    "429 for an hour": (status(429, Retry_After=3600), "asks for a longer wait than request_timeout"),
    "500": (status(500, "etcdserver: leader changed"), "leader changed"),
    "503": (page(503), "503 Service Unavailable"),
    "reset": (Exchange.reset, "connection was reset"),
    "cut short": (cut_short, "cut short"),
    "not http": (lambda exchange: exchange.wfile.write(b"SSH-2.0-OpenSSH\r\n"), "does not speak HTTP"),
}


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(client, "LONGEST_PAUSE", 0.01)


@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_on_every_request_fails_the_task(proxy, fault, cause):
    proxy.on(".", fault)
    result = run_job("installer_pod_prune", **proxy.connection(), request_timeout=1)
    assert_one_sentence(result, proxy.url, cause)
    assert not proxy.count("DELETE")


@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_on_one_list_is_an_unknown_finding(proxy, fault, cause):
    proxy.on(LIST_PODS, fault)
    result = run_job("installer_pod_info", **proxy.connection(), request_timeout=1)
    (finding,) = [each for each in result["findings"] if each["resource"]["namespace"] == objects.APISERVER]
    assert finding["severity"] == "unknown"
    assert cause in finding["message"]
    assert "list pods in openshift-kube-apiserver" in finding["message"]


@pytest.mark.parametrize("body", [{}, {"kind": "Status"}, {"items": "none"}, {"items": [{"metadata": 3}]}, []])
def test_json_that_is_not_a_list_of_objects_is_not_an_empty_list(proxy, body):
    proxy.on("/machines\\?", page(200, json.dumps(body).encode(), "application/json"))
    assert codes(run_job("machine_label_info", **proxy.connection()), "unknown") == ["unreadable"]


def test_a_web_server_that_knows_no_path_is_not_a_cluster_without_apis(proxy):
    proxy.on(".", page(404, b"404 page not found\n", "text/plain"))
    assert_one_sentence(run_job("machine_label_info", **proxy.connection()), "is not a Kubernetes API server")


def test_a_closed_port_is_named(closed_port):
    host = f"https://{closed_port}"
    assert_one_sentence(run_job("cluster_info", host=host), host, "connection was refused")


@pytest.mark.parametrize("fault", ["429", "500", "503", "reset", "cut short"])
def test_a_passing_fault_is_retried(proxy, fault):
    openshift.add_revisions(proxy.cluster, 6)
    proxy.on(LIST_PODS, FAULTS[fault][0], times=3)
    assert outcomes(run_job("installer_pod_info", **proxy.connection())) == {"planned": 3}
    assert proxy.count(LIST_PODS) == 4


@pytest.mark.timeout(60)
@pytest.mark.parametrize("fault", ["silence", "dripping body", "dripping headers", "429 for an hour"])
def test_the_deadline_ends_the_task(proxy, fault):
    proxy.on(LIST_PODS, FAULTS[fault][0])
    result = run_job("installer_pod_info", **proxy.connection(), deadline=1, request_timeout="1h")
    assert_one_sentence(result, "deadline of 1s")


def test_an_expired_list_starts_again_with_nothing_twice(proxy, monkeypatch):
    monkeypatch.setattr(client, "PAGE_SIZE", 5)
    openshift.add_revisions(proxy.cluster, 6)
    proxy.on("continue=", status(410, "too old"), times=1, after=1)
    result = run_job("installer_pod_info", **proxy.connection())
    assert sorted(pod["name"] for pod in result["pods"]) == proxy.cluster.api.names(openshift.pods_path())
    assert proxy.count(LIST_PODS) == 3 + 4


def test_a_list_that_always_expires_is_unknown(proxy, monkeypatch):
    monkeypatch.setattr(client, "PAGE_SIZE", 5)
    openshift.add_revisions(proxy.cluster, 6)
    proxy.on("continue=", status(410, "too old"))
    result = run_job("installer_pod_prune", **proxy.connection())
    assert (codes(result, "unknown"), result["actions"]) == (["unreadable"], [])


def test_a_reply_that_expands_past_the_limit_is_refused(proxy, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY", 2**20)
    proxy.on(".", lambda exchange: exchange.answer(200, gzip.compress(b" " * 2**22), {"Content-Encoding": "gzip"}))
    assert_one_sentence(run_job("cluster_info", **proxy.connection()), "larger than the limit of 1 MiB")


def test_a_servers_words_cannot_echo_the_token_or_steer_a_terminal(proxy):
    token = proxy.connection()["api_key"]
    proxy.on(".", status(400, f"\x1b[2Jbad header\nAuthorization: Bearer {token}"))
    message = run_job("cluster_info", **proxy.connection())["msg"]
    assert "bad header" in message
    assert token not in message
    assert message.isprintable()


@pytest.mark.parametrize("module", ["cluster_info", "machine_label_info", "installer_pod_info", "crd_field_info"])
def test_a_user_with_no_rights_fails_the_task_and_is_told_which(cluster, module):
    options = {"fields": ["MachineConfig.spec"]} if module == "crd_field_info" else {}
    result = run_job(module, kubeconfig=cluster.kubeconfig("nobody"), **options)
    assert_one_sentence(result, cluster.url, "user nobody lacks the right (403 Forbidden)")
    assert result["msg"].startswith(("Cannot get ", "Cannot list "))
