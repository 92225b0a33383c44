"""From a task's connection options to a client of its cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .._api.client import Client
from .._api.connection import open_client
from .._errors import InputError


@contextmanager
def connect(params: Mapping[str, Any], warn: Callable[[str], None]) -> Iterator[Client]:
    if params["gather"] is not None:
        raise InputError("Nothing can be written to a gather. To rehearse a change on a copy, use the role lab.")
    if params["cluster_id"] is not None and not params["cluster_id"].strip():
        raise InputError("cluster_id is empty; give the id that cluster_info returns, or leave the option out.")
    client = open_client(params, warn)
    try:
        yield client
    finally:
        client.close()
