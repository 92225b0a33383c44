"""Built-in kinds, by each real server's own discovery and OpenAPI."""

import json

import pytest

from lab.crds import machine_config
from support.ansible import run_job
from support.crd_servers import OldServer, serve
from support.crd_shapes import STRING, instance, problems, record, with_spec

SECRET = "s3cr3t!"


def built_in(api_version, kind, name="sample", **content):
    return {
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, **content.pop("metadata", {})},
        **content,
    }


def deployment(volume=None, **container):
    pod = {"containers": [{"name": "web", "image": "web", **container}], "volumes": volume and [volume]}
    return built_in("apps/v1", "Deployment", spec={"template": {"metadata": {"creationTimestamp": None}, "spec": pod}})


POD = "spec.template.spec"
ROWS = [
    (deployment(resources={"limits": {"cpu": 0.5, "memory": "1Gi"}}, livenessProbe={"tcpSocket": {"port": 80}}), {}),
    (deployment({"name": "a", "configmap": {"name": "a"}}), {f"{POD}.volumes[0].configmap": "pruned"}),
    (deployment(env=[{"name": "A", "value": 1}]), {f"{POD}.containers[0].env[0].value": "wrong_type"}),
    (deployment(resources={"limits": {"memory": "1GB"}}), {f"{POD}.containers[0].resources.limits.memory": "invalid"}),
    (deployment(ports=[{"containerPort": 2**31}]), {f"{POD}.containers[0].ports[0].containerPort": "invalid"}),
    (built_in("v1", "Secret", data={"a": SECRET, "b": "YQ==\n", "c": ""}), {"data.a": "invalid"}),
    (built_in("v1", "Service", spec={"ports": [{"targetPort": "web"}]}, status={"loadBalancer": {}}), {}),
    (built_in("v1", "ConfigMap", metadata={"annotations": {"a": True}}), {"metadata.annotations.a": "wrong_type"}),
    (built_in("rbac.authorization.k8s.io/v1", "ClusterRole", "system:Reader", rules=None), {}),
    (built_in("apps/v1", "ControllerRevision", data={"any": ["thing"]}), {}),
    (machine_config(), {}),
    (built_in("apps/v1", "Deploymnet"), {"": "not_served"}),
    (built_in("apps/v2", "Deployment"), {"": "not_served"}),
    (built_in("extensions/v1beta1", "Deployment"), {"": "not_served"}),
]


def test_fields_types_and_versions(server):
    with server.recording() as events:
        result = run_job("crd_field_info", kubeconfig=server.kubeconfig(), manifests=[obj for obj, _ in ROWS])

    assert [problems(item) for item in result["manifests"]] == [expected for _, expected in ROWS], result["findings"]
    assert [item["usable"] for item in result["manifests"]] == [not expected for _, expected in ROWS]
    assert "did you mean 'Deployment'?" in result["manifests"][-3]["reason"]
    assert "use apps/v1" in result["manifests"][-1]["reason"]
    assert "only the server knows" in result["manifests"][0]["unchecked"][0]["reason"]
    assert {event["verb"] for event in events} == {"get"}
    assert SECRET not in json.dumps(result)


@pytest.mark.parametrize(
    ("target", "verdict"), [(None, "accepted"), ("4.11", "accepted"), ("4.12.3", "removed_in_target")]
)
def test_version_that_the_target_removes(oldest, target, verdict):
    cron_job = built_in("batch/v1beta1", "CronJob")

    result = run_job("crd_field_info", kubeconfig=oldest.kubeconfig(), manifests=[cron_job], target_version=target)

    assert result["manifests"][0]["verdict"] == verdict


def test_next_crds_are_laid_over_the_clusters(cluster):
    add_on = {"apiVersion": "machine.openshift.io/v1beta1", "kind": "MachineSet", "metadata": {"name": "a"}}
    upcoming = [machine_config("pruned"), with_spec("Fresh", record(size=STRING))]

    result = run_job(
        "crd_field_info",
        kubeconfig=cluster.kubeconfig("auditor"),
        next_crd_files=upcoming,
        fields=["MachineConfig.spec.config.passwd"],
        manifests=[add_on, instance(upcoming[1], spec={"size": "a"}), built_in("v1", "ConfigMap")],
    )

    assert [item["verdict"] for item in result["fields"] + result["manifests"]] == ["pruned", *["accepted"] * 3]


def test_aggregated_server_is_asked_and_its_failure_is_unknown():
    server = OldServer(version="v1.30.0")
    route = {
        "properties": {**dict.fromkeys(("apiVersion", "kind"), STRING), "metadata": {}, "spec": record(host=STRING)},
        "x-kubernetes-group-version-kind": [{"group": "route.openshift.io", "version": "v1", "kind": "Route"}],
    }
    for group in ("route.openshift.io", "build.openshift.io"):
        server.replies["/apis"][1]["groups"].append({"name": group, "versions": [{"version": "v1"}]})
    server.replies |= {
        "/apis/route.openshift.io/v1": (200, {"resources": [{"name": "routes", "kind": "Route", "namespaced": True}]}),
        "/openapi/v3/apis/route.openshift.io/v1": (200, {"components": {"schemas": {"Route": route}}}),
        "/apis/build.openshift.io/v1": (403, "forbidden"),
    }
    manifests = [
        built_in("route.openshift.io/v1", "Route", spec={"hots": "a"}),
        built_in("build.openshift.io/v1", "Build"),
    ]

    with serve(server) as url:
        result = run_job("crd_field_info", host=url, manifests=manifests)

    assert [item["verdict"] for item in result["manifests"]] == ["pruned", "unknown"]
