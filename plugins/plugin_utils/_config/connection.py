"""An inventory host's variables as connection options."""

from __future__ import annotations

from ...module_utils._api.target import TARGET_OPTIONS
from ...module_utils._errors import InputError
from ...module_utils._model.data import Json
from .variables import Variables


def connection_options(given: Variables) -> Json:
    if (gather := given.first("fleetward_gather")) is not None:
        return {"gather": gather}
    options = given.first("fleetward_connection") or {}
    if not isinstance(options, dict):
        raise InputError("fleetward_connection must be a dict of connection options.")
    for name in ("kubeconfig", "context"):
        if f"fleetward_{name}" in given:
            options[name] = given.first(f"fleetward_{name}")
    # The modules refuse an empty target, so a null or absent one never selects the default cluster or context.
    options.update({name: "" for name in TARGET_OPTIONS if name in options and options[name] is None})
    return options if any(name in options for name in (*TARGET_OPTIONS, "gather")) else {**options, "kubeconfig": ""}
