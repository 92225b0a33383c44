"""What release 0.1.0 promised, seen from outside: playbooks, roles, modules and files.

These tests import nothing from the collection. A change that needs one of them rewritten breaks somebody's playbook.
"""

import pytest


@pytest.fixture
def hosts(cluster):
    return {"prod": {"fleetward_kubeconfig": cluster.kubeconfig("remediator")}}
