"""A stand-in for servers that offer only v1beta1 CRDs, and for replies that go wrong."""

import pytest

from support.ansible import run_job
from support.crd_servers import LEGACY_CRDS, OldServer, serve
from support.crd_shapes import legacy_machine_config, machine_config, problems

PASSWD = "MachineConfig.spec.config.passwd"
THE_CRD = f"{LEGACY_CRDS}/machineconfigs.machineconfiguration.openshift.io"
FORBIDDEN = (403, {"kind": "Status", "message": 'User "a" cannot get it'})


def check(old_server, **args):
    with serve(old_server) as url:
        return run_job("crd_field_info", host=url, **args)


@pytest.mark.parametrize(
    ("passwd", "version", "verdict"),
    [
        ("pruned", "v1.14.6+8fc50dea9", "client_rejected"),
        ("pruned", "v1.15.3", "client_rejected"),
        ("pruned", "v1.15.4", "preserved"),
        ("declared", "v1.14.6+8fc50dea9", "declared"),
    ],
)
def test_passwd(passwd, version, verdict):
    old_server = OldServer(legacy_machine_config(passwd), version=version)

    result = check(old_server, fields=[PASSWD, "mc.spec.config.passwd"], manifests=[machine_config()])

    refused = verdict == "client_rejected"
    assert [item["verdict"] for item in result["fields"]] == [verdict] * 2
    assert problems(result["manifests"][0]) == ({"spec.config.passwd": verdict} if refused else {})
    assert ["RHBA-2020:0523" in finding["remedy"] for finding in result["findings"]] == [True] * 3 * refused
    assert {method for method, _ in old_server.requests} == {"GET"}
    assert not [path for _, path in old_server.requests if "apiextensions.k8s.io/v1/" in path]


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("/apis", (200, "<html>Log in</html>")),
        ("/apis", (200, {"kind": "Status"})),
        (LEGACY_CRDS, FORBIDDEN),
        (LEGACY_CRDS, (404, "404 page not found")),
        (LEGACY_CRDS, (200, {"items": [1]})),
        ("/apis/machineconfiguration.openshift.io/v1", FORBIDDEN),
        (THE_CRD, FORBIDDEN),
        (THE_CRD, (404, "<html>Not here</html>")),
        (THE_CRD, (200, {"metadata": {}, "spec": []})),
    ],
)
def test_a_reply_that_goes_wrong_is_unknown(path, reply):
    old_server = OldServer(legacy_machine_config("declared"))
    old_server.replies[path] = reply

    result = check(old_server, fields=["mc.spec.config.passwd"])

    assert [(item["verdict"], item["usable"]) for item in result["fields"]] == [("unknown", None)]
    assert [finding["severity"] for finding in result["findings"]] == ["unknown"]


def test_verdict_that_rests_on_an_unreadable_version_is_unknown():
    old_server = OldServer(legacy_machine_config("pruned"))
    old_server.replies["/version"] = FORBIDDEN

    result = check(old_server, fields=[PASSWD], manifests=[machine_config()], verify=True)

    assert [item["usable"] for item in result["fields"] + result["manifests"]] == [None, None]
    assert {finding["severity"] for finding in result["findings"]} == {"unknown"}
    assert {method for method, _ in old_server.requests} == {"GET"}


def test_no_dry_run_goes_to_a_server_that_might_store_it():
    old_server = OldServer(legacy_machine_config("declared"), version="v1.11.0")

    [item] = check(old_server, manifests=[machine_config()], verify=True)["manifests"]

    assert (item["usable"], item["verified"]) == (None, False)
    assert {method for method, _ in old_server.requests} == {"GET"}
