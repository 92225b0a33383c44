import pytest

from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab import clusters


@pytest.fixture
def lab_dir(tmp_path):
    yield tmp_path / "lab"
    clusters.destroy(tmp_path / "lab")


@pytest.fixture(params=["1.17", "1.34"])
def server(request, lab):
    return lab.openshift(request.param)
