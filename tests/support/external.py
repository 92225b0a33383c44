"""Public CRDs, Machines and journals that the project does not ship."""

import os
from pathlib import Path

import pytest


def external(relative) -> Path:
    """A path under FLEETWARD_EXTERNAL_DATA. Without that variable, the calling test is skipped."""
    root = os.environ.get("FLEETWARD_EXTERNAL_DATA")
    if not root:
        pytest.skip("set FLEETWARD_EXTERNAL_DATA to a folder that holds upstream/ and journals/")
    return Path(root).resolve() / relative
