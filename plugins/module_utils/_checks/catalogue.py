"""Every built-in check. Most runs need only a few, so each is imported when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module

from .._model.check import Check

# Each check's id, and where it is defined. Checks run, and reports show them, in this order.
_PLACES = {
    "cluster_version": "health.cluster_version.CLUSTER_VERSION",
    "cluster_operators": "health.cluster_operators.CLUSTER_OPERATORS",
    "nodes": "health.nodes.NODE_HEALTH",
    "machine_config_pools": "health.machine_config_pools.MACHINE_CONFIG_POOLS",
    "machines": "health.machines.MACHINE_HEALTH",
    "static_pods": "health.static_pods.STATIC_PODS",
    "platform_pods": "health.platform_pods.PLATFORM_PODS",
    "webhooks": "health.webhooks.WEBHOOKS",
    "api_services": "health.api_services.API_SERVICES",
    "subscriptions": "health.subscriptions.SUBSCRIPTIONS",
    "terminating": "health.terminating.TERMINATING",
    "storage": "health.storage.STORAGE",
    "certificate_requests": "certificate_requests.check.CERTIFICATE_REQUESTS",
    "upgrade_blockers": "upgrade.blockers.UPGRADE_BLOCKERS",
    "removed_apis": "upgrade.removed_apis.REMOVED_APIS",
    "disruption_budgets": "upgrade.budgets.DISRUPTION_BUDGETS_CHECK",
    "crd_fields": "crd_fields.check.CRD_FIELDS",
    "machine_labels": "machine_labels.check.MACHINE_LABELS",
    "installer_pods": "installer_pods.check.INSTALLER_PODS",
    "failed_jobs": "housekeeping.failed_jobs.FAILED_JOBS",
    "rendered_configs": "housekeeping.rendered_configs.RENDERED_CONFIGS",
    "certificates": "certificates.CERTIFICATES",
}


# Called before Ansible forks, these two let its workers share the checks. Ansible also packs a module by its static
# imports, so each check's file must be imported in one of them.
# ruff: noqa: F401
def import_defaults() -> None:
    from .crd_fields.check import CRD_FIELDS
    from .installer_pods.check import INSTALLER_PODS
    from .machine_labels.check import MACHINE_LABELS


def import_all() -> None:
    import_defaults()
    from . import certificates
    from .certificate_requests.check import CERTIFICATE_REQUESTS
    from .health import (
        api_services,
        cluster_operators,
        cluster_version,
        machine_config_pools,
        machines,
        nodes,
        platform_pods,
        static_pods,
        storage,
        subscriptions,
        terminating,
        webhooks,
    )
    from .housekeeping import failed_jobs, rendered_configs
    from .upgrade import blockers, budgets, removed_apis


class _Checks(Mapping[str, Check]):
    """Some of the checks, by id. Their ids cost no import."""

    def __init__(self, *ids: str) -> None:
        self._places = {check_id: _PLACES[check_id] for check_id in ids}

    def __getitem__(self, check_id: str) -> Check:
        module, _, name = self._places[check_id].rpartition(".")
        check: Check = getattr(import_module(f".{module}", __package__), name)
        return check

    def __contains__(self, check_id: object) -> bool:
        return check_id in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


BUILT_IN = _Checks(*_PLACES)

SETS = ("health", "upgrade", "housekeeping")
ALL = "all"
"""Every check that is in a set."""
SETS_FOR_AN_UPDATE = ("upgrade", "health")

# These never grow, so that an existing run needs no new right and makes no new kind of change.
DEFAULT_CHECKS = ("crd_fields", "machine_labels", "installer_pods")
DEFAULT_FIXES = ("machine_labels", "installer_pods")
CHECKS_WITH_A_ROLE = _Checks(*DEFAULT_CHECKS).values()

CHECK_OF_VERB = {"label": "machine_labels", "delete": "installer_pods"}
"""For plans and backups of release 0.1.0, whose actions do not name their check."""


def members(set_name: str) -> list[str]:
    return [check.id for check in BUILT_IN.values() if set_name in check.sets or (set_name == ALL and check.sets)]
