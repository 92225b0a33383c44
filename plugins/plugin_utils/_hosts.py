"""What the roles left on each inventory host, read once and never templated: a cluster's text stays text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils._findings import Json
from ._entries import CHECKS, entry_of
from ._plain import plain

_RESULT_KEYS = (
    *("failed", "unreachable", "msg", "cluster", "findings", "actions", "degraded", "fields", "manifests"),
    *("status", "stage", "timeline", "waiting", "causes", "stats"),
)


def raw_variables(task_vars: Json, host: str) -> Mapping[str, Any]:
    variables: Mapping[str, Any] = task_vars["hostvars"].raw_get(host)
    return variables


def registered(variables: Mapping[str, Any], name: str) -> Json | None:
    """The parts of a registered result that a report needs, or None when the task did not run."""
    result = variables.get(name)
    if not isinstance(result, Mapping) or result.get("skipped"):
        return None
    return {key: plain(result[key]) for key in _RESULT_KEYS if key in result}


def results_of(variables: Mapping[str, Any]) -> dict[str, Json]:
    found = {check: registered(variables, f"{check}_result") for check in CHECKS}
    return {check: result for check, result in found.items() if result is not None}


def fleet_entries(task_vars: Json) -> dict[str, Json]:
    """An entry for every host of the play, failed ones too, in inventory order."""
    return {str(host): _entry(raw_variables(task_vars, host), host) for host in task_vars["ansible_play_hosts_all"]}


def _entry(variables: Mapping[str, Any], host: str) -> Json:
    return entry_of(results_of(variables), plain(variables.get("__fleetward_error")))
