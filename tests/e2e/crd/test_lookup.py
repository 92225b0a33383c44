"""Finding a kind's CRD on real servers."""

import pytest

from lab import crds
from support.ansible import run_job
from support.checks import infrastructure
from support.crd_shapes import STRING, instance, machine_config, record, with_spec

GROUP = "lookup.example.com"
SPEC = record(size=STRING)


def named(kind, plural, group=GROUP, **options):
    definition = with_spec(kind, SPEC, group, **options)
    definition["spec"]["names"]["plural"] = plural
    return {**definition, "metadata": {"name": f"{plural}.{group}"}}


@pytest.fixture(scope="module")
def check(server):
    crds.install(
        server.api,
        named("Policy", "policies", short_names=["pol"]),
        named("Person", "people"),
        named("Twin", "twins"),
        named("Twin", "twins", f"other.{GROUP}"),
        named("Nickname", "nicknames", f"other.{GROUP}", short_names=["person"]),
        named("Retired", "retireds", served=False),
    )
    return lambda **args: run_job("crd_field_info", kubeconfig=server.kubeconfig(), **args)


@pytest.mark.parametrize(
    ("field", "plural"),
    [
        *((f"{word}.spec.size", "policies") for word in ("Policy", "POLICY", "policies", "pol", "Pol")),
        ("Person.spec.size", "people"),
        (f"twins.{GROUP}.spec.size", "twins"),
        ({"resource": f"twins.{GROUP}", "path": "spec.size"}, "twins"),
        ({"resource": f"Twin.{GROUP}", "version": "v1", "path": ".spec.size"}, "twins"),
    ],
    ids=str,
)
def test_names_of_a_kind(check, field, plural):
    [item] = check(fields=[field])["fields"]

    assert (item["field"], item["crd"], item["verdict"]) == (field, f"{plural}.{GROUP}", "declared")


def test_ambiguous_kind_lists_the_candidates(check):
    result = check(fields=["Twin.spec.size"])

    assert result["failed"]
    assert f"Twin is ambiguous between twins.{GROUP} and twins.other.{GROUP}" in result["msg"]


def test_missing_and_unserved_kinds(check):
    result = check(fields=["Polcy.spec", "Retired.spec.size", "Deployment.spec.replicas"])

    assert [(item["verdict"], item["suggestion"]) for item in result["fields"][:2]] == [
        ("crd_missing", "Policy"),
        ("not_served", None),
    ]
    assert "built-in kinds cannot be checked" in result["fields"][2]["reason"]
    assert [finding["severity"] for finding in result["findings"]] == ["error"] * 3


def test_manifests_of_built_in_missing_and_misspelled_kinds(check):
    policy = instance(named("Policy", "policies"))
    result = check(
        manifests=[
            {**policy, "apiVersion": "v1", "kind": "ConfigMap"},
            {**policy, "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role"},
            {**policy, "apiVersion": "absent.example.com/v1"},
            {**policy, "kind": "policy"},
            policy,
        ]
    )

    assert [(item["verdict"], item["usable"]) for item in result["manifests"]] == [
        *[("accepted", True)] * 2,
        *[("crd_missing", False)] * 2,
        ("accepted", True),
    ], result["findings"]
    assert "did you mean 'Policy'?" in result["manifests"][3]["reason"]


def test_one_field_downloads_one_crd(server, check):
    with server.recording() as events:
        check(fields=["Policy.spec.size", "policies.spec.other"])

    identity = ("/version", "/api/v1/namespaces/kube-", "/apis/config.openshift.io")
    root = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    names_only = [] if server.kubernetes == "1.34" else [f"{root}?includeObject=None&resourceVersion=0"]
    requests = [event["requestURI"] for event in events if not event["requestURI"].startswith(identity)]
    assert requests == ["/apis", *names_only, f"{root}/policies.{GROUP}"]


def test_auditor_needs_only_gets(cluster):
    with cluster.recording() as events:
        result = run_job(
            "crd_field_info",
            kubeconfig=cluster.kubeconfig("auditor"),
            fields=["MachineConfig.spec.config.passwd", "Absent.spec"],
            manifests=[machine_config()],
        )

    assert [item["verdict"] for item in result["fields"] + result["manifests"]] == [
        "preserved",
        "crd_missing",
        "accepted",
    ]
    assert {event["verb"] for event in events} == {"get", "list"}


def test_forbidden_is_unknown_and_never_missing(server, check):
    result = run_job(
        "crd_field_info",
        kubeconfig=server.kubeconfig("nobody"),
        fields=["Policy.spec.size", "Absent.spec"],
        manifests=[instance(named("Policy", "policies"))],
    )

    assert {(item["verdict"], item["usable"]) for item in result["fields"] + result["manifests"]} == {("unknown", None)}
    assert {(finding["code"], finding["severity"]) for finding in result["findings"]} == {("forbidden", "unknown")}


@pytest.mark.parametrize(("topology", "verdict"), [("External", "not_applicable"), ("HighlyAvailable", "crd_missing")])
def test_hosted_cluster_rightly_lacks_a_kind(cluster, topology, verdict):
    cluster.load([infrastructure(topology)])
    lacking = {**machine_config(), "kind": "ContainerRuntimeConfig"}

    result = run_job(
        "crd_field_info",
        kubeconfig=cluster.kubeconfig("auditor"),
        fields=["ContainerRuntimeConfig.spec"],
        manifests=[lacking],
    )

    assert [item["verdict"] for item in result["fields"] + result["manifests"]] == [verdict] * 2
    assert {finding["severity"] for finding in result["findings"]} == {"info" if topology == "External" else "error"}
