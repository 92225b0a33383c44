"""On a real server that holds a broken cluster, each file of examples/rbac is needed for its checks, and is enough."""

import pytest
import yaml

from ansible_collections.fleetward.openshift.plugins.module_utils._checks import catalogue
from ansible_collections.fleetward.openshift.plugins.module_utils._sources.gather.source import open_gather
from lab import openshift
from lab.api import object_path
from lab.cluster import wait_for
from support.ansible import ROOT, run_job
from support.results import codes

NAMED_ONLY = [check.id for check in catalogue.BUILT_IN.values() if not check.sets]


@pytest.fixture(scope="module")
def broken(lab):
    cluster = lab.bare("example-rights")
    with open_gather(str(ROOT / "examples/gather/prod-east")) as gather:
        cluster.load([*gather.all_objects(), *openshift.rbac()])
    yield cluster
    cluster.stop()


def roots(result):
    return {finding["id"]: finding.get("caused_by") for finding in result["findings"]}


@pytest.mark.parametrize("name", [*catalogue.SETS, *NAMED_ONLY])
def test_a_sets_rights_show_all_that_an_admin_sees(broken, name):
    def seen_by(user):
        return run_job("check_info", kubeconfig=broken.kubeconfig(user), checks=[name])

    wait_for(lambda: "forbidden" in codes(seen_by("auditor")), "the rights of the earlier set to go")
    rights = yaml.safe_load((ROOT / f"examples/rbac/{name}.yml").read_text())["items"]
    broken.load(rights)
    try:
        wait_for(lambda: "forbidden" not in codes(seen_by("auditor")), "the rights to take effect")
        assert roots(seen_by("auditor")) == roots(seen_by("admin"))
    finally:
        for item in rights:
            broken.api.delete(object_path(item))
