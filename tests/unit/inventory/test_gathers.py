"""Which gathers `fleetward_gathers` finds, what it calls them, and what a gather given as a kubeconfig says."""

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._errors import InputError
from ansible_collections.fleetward.openshift.plugins.plugin_utils._inventory.clusters import clusters
from ansible_collections.fleetward.openshift.plugins.plugin_utils._inventory.gathers import find_gathers, gather_names
from ansible_collections.fleetward.openshift.plugins.plugin_utils._inventory.search import find
from support.ansible import run_job
from support.gathers import (
    IMAGE,
    archive_bytes,
    item,
    list_of,
    small_inspection,
    small_must_gather,
    under,
    write_gather,
)

MUST_GATHER = small_must_gather()
PACKED = archive_bytes(MUST_GATHER, "tar.gz")
NODES = list_of(item("v1", "Node", "n1"))
RELEASE = small_inspection()["cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml"]
DUMP = {"nodes.yaml": NODES, "cv.yaml": RELEASE}
CASES = {
    "cases/README.md": "Notes",
    "cases/edge-7.tar.gz": PACKED,
    "cases/upload": PACKED,
    "cases/failed.zip": b"",
    "cases/east/must-gather.tar.gz": PACKED,
    **under("cases/prod/must-gather.local.51", MUST_GATHER),
    **under("cases/lab", DUMP),
}
FOUND_IN_CASES = {
    "east": "cases/east/must-gather.tar.gz",
    "edge-7": "cases/edge-7.tar.gz",
    "failed": "cases/failed.zip",
    "lab": "cases/lab",
    "prod": "cases/prod/must-gather.local.51",
    "upload": "cases/upload",
}
KUBECONFIG = {
    "apiVersion": "v1",
    "kind": "Config",
    "clusters": [{"name": "c", "cluster": {"server": "https://127.0.0.1:1"}}],
    "contexts": [{"name": "c", "context": {"cluster": "c"}}],
}


@pytest.mark.parametrize(
    ("files", "pattern", "expected"),
    [
        (CASES, "cases", FOUND_IN_CASES),
        (CASES, "cases/*", FOUND_IN_CASES),
        (CASES, "cases/**", FOUND_IN_CASES),
        (CASES, "cases/*/must-gather*", {name: FOUND_IN_CASES[name] for name in ("east", "prod")}),
        (CASES, "cases/prod", {"prod": "cases/prod/must-gather.local.51"}),
        (CASES, "cases/prod/must-gather.local.51/", {"must-gather.local.51": "cases/prod/must-gather.local.51"}),
        (CASES, "cases/lab:cases/upload:cases/lab/", {"lab": "cases/lab", "upload": "cases/upload"}),
        (CASES, "cases/typo", {"typo": "cases/typo"}),
        (CASES, "cases/*.tgz", {"gather": "cases/*.tgz"}),
        ({"a/x.tgz": PACKED, "b/x.tgz": PACKED}, "a/x.tgz:b/x.tgz", {"a-x": "a/x.tgz", "b-x": "b/x.tgz"}),
        ({"a/x.tgz": PACKED, "a/x.zip": PACKED}, "a", {"a-x.tgz": "a/x.tgz", "a-x.zip": "a/x.zip"}),
        ({"a/all.tgz": PACKED, "a/{{ 1 }}:2.tgz": PACKED}, "a/*", {"a-all": "a/all.tgz", "1-2": "a/{{ 1 }}:2.tgz"}),
        ({**under("d/one", DUMP), **under("d/two", DUMP)}, "d", {"one": "d/one", "two": "d/two"}),
        ({"d/nodes/all.yaml": NODES, "d/config/cv.yaml": RELEASE}, "d", {"d": "d"}),
        ({**under("d", DUMP), **under("d/inspect", small_inspection())}, "d", {"d": "d"}),
        ({"d/fix.yaml": NODES, **under("d/m", MUST_GATHER)}, "d", {"m": "d/m"}),
        ({**under(f"d/{IMAGE}", small_inspection()), **under(f"d/{IMAGE}2", small_inspection())}, "d", {"d": "d"}),
    ],
)
def test_each_gather_is_one_host_with_a_telling_name(tmp_path, files, pattern, expected):
    write_gather(tmp_path, files)
    hosts = gather_names(find_gathers(pattern, str(tmp_path)), lambda name, gather: False)
    assert {name: gather.path for name, gather in hosts.items()} == {
        name: str(tmp_path / path) for name, path in expected.items()
    }


def test_a_name_that_the_inventory_has_is_left_to_it(tmp_path):
    write_gather(tmp_path, CASES)
    hosts = gather_names(find_gathers("cases/lab", str(tmp_path)), lambda name, gather: name == "lab")
    assert list(hosts) == ["cases-lab"]


def test_content_in_place_of_a_path_is_not_quoted(tmp_path):
    with pytest.raises(InputError, match=r"^A gather must be given as a path, and this looks like a file's content\.$"):
        find_gathers("kind: Secret\ndata: hunter2", str(tmp_path))


@pytest.mark.parametrize(
    "path",
    ["cases/prod/must-gather.local.51", "cases/prod", "cases/edge-7.tar.gz", "cases/lab", "cases/lab/nodes.yaml"],
)
def test_a_gather_given_as_a_kubeconfig_says_what_to_use_instead(tmp_path, path):
    write_gather(tmp_path, CASES)
    (cluster,) = clusters(find(path, str(tmp_path)))
    assert cluster.path == str(tmp_path / path)
    assert "looks like a gather, not a kubeconfig. Give it as fleetward_gathers" in cluster.error
    assert run_job("cluster_info", kubeconfig=cluster.path)["msg"] == cluster.error


def test_a_gather_among_kubeconfigs_is_passed_over(tmp_path):
    write_gather(tmp_path, {"prod/kubeconfig": KUBECONFIG, **under("prod/must-gather.local.1", MUST_GATHER)})
    assert [(cluster.path, cluster.error) for cluster in clusters(find("prod", str(tmp_path)))] == [
        (str(tmp_path / "prod/kubeconfig"), None)
    ]
