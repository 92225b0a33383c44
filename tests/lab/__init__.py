"""What only this project's tests need of the lab, which is the role `lab`'s own: fixtures, and ways to look inside."""

from ansible_collections.fleetward.openshift.plugins.plugin_utils._lab import binaries, pki, processes

__all__ = ["binaries", "pki", "processes"]
