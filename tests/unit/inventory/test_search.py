import base64

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._errors import InputError
from ansible_collections.fleetward.openshift.plugins.plugin_utils._inventory.search import find

TEXT = "users:\n- user:\n    token: " + "s3cr3t" * 30


@pytest.mark.parametrize("content", [TEXT, base64.b64encode(TEXT.encode()).decode()], ids=["text", "base64"])
def test_a_kubeconfig_in_place_of_its_path_becomes_no_host_and_is_not_quoted(tmp_path, content):
    with pytest.raises(
        InputError, match=r"^A kubeconfig must be given as a path, and this looks like a file's content"
    ):
        find(content, str(tmp_path))
