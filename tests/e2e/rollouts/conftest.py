import pytest

from lab import objects
from support.rollouts import WriteCounter


@pytest.fixture
def writes(fleet):
    """Gives each cluster a Machine to label. Call it for each cluster's number of writes since the last call."""
    for cluster in fleet:
        cluster.api.create(objects.gcp_machine("m"))
    return WriteCounter(fleet)
