"""Gathers what the plan of a run that writes needs to know of every host, those outside the run too."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from ...module_utils._errors import InputError
from ...module_utils._jobs._job import Task
from ...module_utils._jobs.cluster_info import JOB as CLUSTER_INFO
from ...module_utils._model.data import Json, dig
from ...module_utils._validation import validate
from .._config.connection import connection_options
from .._config.fleet import Fleet
from .._config.variables import Variables
from .._results.hosts import ERROR, registered
from .protection import Protections
from .reading import Reading
from .twins import Host

_PATIENCE_WITH_A_TWIN = {"request_timeout": "10s", "deadline": "20s"}


def readings_of(fleet: Fleet, result_name: str) -> dict[str, Reading]:
    """`result_name` is the variable in which each host of the play has registered what it read."""
    readings = {}
    for host in fleet.hosts:
        given = fleet.variables(host)
        result = registered({result_name: given.raw(result_name)}, result_name) or {}
        readings[host] = Reading(result, bool(given.raw(ERROR)), is_gather(given))
    return readings


def survey(fleet: Fleet, readings: Mapping[str, Reading], protections: Protections) -> list[Host]:
    """The hosts of the run in its order, and then the clusters that --limit has left out."""
    hosts = []
    for name in dict.fromkeys([*fleet.hosts, *fleet.clusters]):
        given = fleet.variables(name)
        if name in readings or not is_gather(given):
            hosts.append(Host(protections.of(name, given), readings.get(name), partial(connection_options, given)))
    return hosts


def is_gather(given: Variables) -> bool:
    try:
        return "gather" in connection_options(given)
    except InputError:
        return False


def ask_id(connection: Json) -> str | None:
    """A few GETs for the cluster's identity. This is all that is ever sent for a host outside the run."""
    try:
        params = validate({**connection, **_PATIENCE_WITH_A_TWIN}, CLUSTER_INFO.argument_spec, "cluster_info")
    except InputError:
        return None
    cluster_id: str | None = dig(CLUSTER_INFO.result(Task(params)), "cluster", "id")
    return cluster_id
