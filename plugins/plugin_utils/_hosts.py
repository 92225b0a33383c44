"""What the roles left on each inventory host, read once and never templated: a cluster's text stays text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..module_utils._model.data import Json
from ._entries import CHECKS, entry_of, with_duplicates_noted
from ._plain import plain
from ._rollout.entries import amend

# Variables that the playbooks set.
ERROR = "__fleetward_error"
PLAN = "__fleetward_plan"
WAVE = "__fleetward_wave"
_UNDO = "__fleetward_undo"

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
    found["undo"] = registered(variables, _UNDO)
    return {check: result for check, result in found.items() if result is not None}


def fleet_entries(task_vars: Json) -> dict[str, Json]:
    """An entry for every host of the play, failed ones too, in inventory order."""
    hosts = {str(host): raw_variables(task_vars, host) for host in task_vars["ansible_play_hosts_all"]}
    halted = next((plain(own[WAVE]["halted"]) for own in hosts.values() if own.get(WAVE, {}).get("halted")), None)
    entries = {}
    for host, variables in hosts.items():
        entry = entry_of(results_of(variables), plain(variables.get(ERROR)))
        if turn := variables.get(PLAN, {}).get("turns", {}).get(host):
            done = variables.get(WAVE, {}).get("clusters", {}).get(host)
            entry = amend(entry, plain(turn), plain(done), halted)
        entries[host] = entry
    return with_duplicates_noted(entries)
