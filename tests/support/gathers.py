"""Real gathers from public repositories, which the project does not ship."""

from functools import cache

from ansible_collections.fleetward.openshift.plugins.module_utils._sources.gather.source import open_gather
from support.external import external

MUST_GATHERS = ("mg-4.18-gcp", "mg-4.8-azure", "plugin-4.14-aws-odf-full")
INSIGHTS_ARCHIVES = ("insights-4.18-gcp-installing", "insights-docs-sample")
DUMPS = (
    "oc-4.14-degraded",
    "oc-4.14-paused-pool",
    "oc-4.16-compact-updating",
    "oc-4.16-pdb-blocks-drain",
    "oc-4.18-pool-updating",
)
GATHERS = (*MUST_GATHERS, *INSIGHTS_ARCHIVES, *DUMPS)


def gather_path(name):
    return external("gathers") / name


@cache
def real_gather(name):
    """The gather as a source. Tests share it, so that each file is parsed once; a folder holds nothing open."""
    with open_gather(str(gather_path(name))) as source:
        return source
