"""What a real API server refuses is explained in terms that a user can act on."""

import base64
import json
from contextlib import closing, contextmanager

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._api.connection import open_client
from ansible_collections.fleetward.openshift.plugins.module_utils._model.kinds import MACHINES, Api, operator_api
from ansible_collections.fleetward.openshift.plugins.module_utils._model.request_errors import ClusterError, Forbidden
from lab import openshift
from lab.cluster import wait_for
from support.ansible import run_job
from support.proxies import Exchange, FaultProxy, LoopbackServer, status
from support.results import assert_one_sentence, outcomes

MANAGED = "regular-user-validation.managed.openshift.io"
WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"


def connect(kubeconfig, warn=pytest.fail):
    return closing(open_client({"deadline": 60, "request_timeout": 30, "kubeconfig": kubeconfig}, warn))


class RefusePeople(Exchange):
    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        review["response"] = {
            "uid": request["uid"],
            "allowed": request["userInfo"]["username"].startswith("system:"),
            "status": {"code": 403, "message": "people cannot do this"},
        }
        self.answer(200, json.dumps(review).encode(), {"Content-Type": "application/json"})


@contextmanager
def machine_webhook(cluster, name):
    def is_in_force():
        with connect(str(cluster.kubeconfig("admin"))) as client:
            machine = client.list(MACHINES, dict)[0]["metadata"]
            patch = {"metadata": {"labels": {"probe": "x"}}}
            try:
                client.write("PATCH", MACHINES, patch, machine["name"], machine["namespace"], dry_run=True)
            except Forbidden:
                return True
        return False

    with LoopbackServer(RefusePeople, tls_of=cluster) as server:
        rule = {"apiGroups": [MACHINES.group], "apiVersions": ["*"], "resources": ["*"], "operations": ["UPDATE"]}
        webhook = {
            "name": name,
            "clientConfig": {"url": server.url, "caBundle": base64.b64encode(cluster.ca_file.read_bytes()).decode()},
            "rules": [rule],
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
        cluster.api.request("POST", WEBHOOKS, {"metadata": {"name": "machines"}, "webhooks": [webhook]})
        try:
            wait_for(is_in_force, "the webhook")
            yield
        finally:
            cluster.api.delete(f"{WEBHOOKS}/machines")
            wait_for(lambda: not is_in_force(), "the webhook to go")


def test_a_managed_clusters_webhook_refuses_people_but_not_service_accounts(cluster):
    openshift.add_unlabelled_gcp_machines(cluster)
    with machine_webhook(cluster, MANAGED):
        person = run_job("machine_label", kubeconfig=cluster.kubeconfig("admin"))
        service_account = run_job("machine_label", kubeconfig=cluster.kubeconfig("remediator"))
    assert "OSD and ROSA" in person["actions"][0]["reason"]
    assert "refuses people but not service accounts" in person["actions"][0]["reason"]
    assert (person["changed"], list(outcomes(service_account))) == (False, ["applied"])


def test_another_webhooks_refusal_is_quoted_and_is_no_missing_right(cluster):
    openshift.add_unlabelled_gcp_machines(cluster)
    with machine_webhook(cluster, "policy.example.com"):
        result = run_job("machine_label", kubeconfig=cluster.kubeconfig("admin"))
    assert '"policy.example.com" denied the request: people cannot do this' in result["actions"][0]["reason"]


@pytest.mark.parametrize("kubernetes", ["1.34", "1.17"])
@pytest.mark.parametrize(
    ("patch", "cause"),
    [({"type": 3}, "Type"), ({"data": {"other": 1}}, "Data"), ({"data": {"other": "?"}}, "base64")],
    ids=["type", "number", "not base64"],
)
def test_a_refused_patch_gives_its_cause_and_none_of_the_object(lab, kubernetes, patch, cause):
    cluster = lab.openshift(kubernetes)
    value = base64.b64encode(b"hunter2hunter2").decode()
    metadata = {"name": "login", "namespace": "default"}
    cluster.load([{"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"key": value}}])
    with connect(str(cluster.kubeconfig("admin"))) as client, pytest.raises(ClusterError) as caught:
        client.write("PATCH", Api("", "v1", "secrets", "Secret"), patch, "login", "default")
    assert cause.lower() in str(caught.value).lower()
    assert value[:6] not in str(caught.value)
    assert value[-6:] not in str(caught.value)


def test_only_a_forbidden_read_of_the_operators_mentions_cluster_reader(cluster):
    operators = operator_api("KubeAPIServer")
    with connect(str(cluster.kubeconfig("nobody"))) as client:
        with pytest.raises(Forbidden, match=r"cluster-reader cannot read operator\.openshift\.io"):
            client.get(operators, "cluster")
        with pytest.raises(Forbidden, match=r"lacks the right \(403 Forbidden\)\.$"):
            client.write("PATCH", operators, {}, "cluster")
        with pytest.raises(Forbidden, match=r"lacks the right \(403 Forbidden\)\.$"):
            client.list(MACHINES, dict)


@pytest.mark.parametrize(
    "user",
    [
        {"token": "secret"},
        {"tokenFile": "/nonexistent/token"},
        {"username": "sam", "password": "secret"},
        {"exec": {"command": "no-such-login-helper"}},
        {"auth-provider": {"name": "oidc", "config": {"id-token": "secret"}}},
    ],
    ids=lambda user: next(iter(user)),
)
def test_no_credential_is_sent_or_fetched_for_plain_http(cluster, user):
    seen, warnings = [], []

    def note_the_headers(exchange):
        seen.append(exchange.headers)
        status(200)(exchange)

    with FaultProxy(cluster, https=False) as proxy:
        proxy.on(".", note_the_headers)
        config = cluster.kubeconfig_data(server=proxy.url.replace("http", "HTTP"))
        config["users"][0]["user"] = {**user, "as": "viewer"}
        with connect(config, warnings.append) as client:
            client.get_path("/version")
    # Impersonation only narrows what `oc proxy` would allow, so it stays.
    assert [(headers["Authorization"], headers["Impersonate-User"]) for headers in seen] == [(None, "viewer")]
    assert warnings == [f"The credentials for {proxy.url} are not sent, because it is not an https:// address."]


def test_a_plain_http_server_that_needs_credentials_is_explained(cluster):
    with FaultProxy(cluster, https=False) as proxy:
        result = run_job("cluster_info", **proxy.connection("admin"))
    assert_one_sentence(result, "none are sent over http://")
