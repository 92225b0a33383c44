import pytest

from lab import openshift


@pytest.fixture(params=["1.17", "1.34"])
def server(request, lab):
    cluster = lab.openshift(request.param)
    yield cluster
    openshift.reset(cluster)
