"""The lab's CRDs, and putting others in their place."""

from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.crds import (
    CRDS,
    OPEN,
    STRING,
    crd,
    record,
    wait_until_served,
)
from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.openshift import OPERATORS
from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.openshift import (
    machine_config_crd as machine_config,
)
from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.openshift import machine_crd as machine
from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.openshift import standard_crds as standard
from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab.processes import wait_for

__all__ = ["OPEN", "OPERATORS", "STRING", "crd", "install", "machine", "machine_config", "record", "remove", "standard"]


def install(api, *definitions):
    """Create CRDs exactly as given, in place of any with the same names, and wait until they are served."""
    for definition in definitions:
        remove(api, definition["metadata"]["name"])
        api.request("POST", f"/apis/{definition['apiVersion']}/customresourcedefinitions", definition)
    for definition in definitions:
        wait_until_served(api, definition)


def remove(api, name):
    """Delete a CRD with its objects, and wait until it is gone."""
    api.delete(f"{CRDS}/{name}")
    wait_for(lambda: api.find(f"{CRDS}/{name}") is None, f"{name} to go")
