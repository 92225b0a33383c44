"""A task's connection to its cluster, from the options to the result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from .._api import credentials, target
from .._api.client import CONCURRENCY, Client
from .._api.deadline import Deadline
from .._api.proxies import proxy_for
from .._api.transport import Transport
from .._errors import FleetwardError, InputError
from .._jobs._job import Task
from .._model.changes import Action
from .._model.data import Json
from .._model.findings import Finding
from .._model.request_errors import DeadlineExceeded
from .._text.durations import parse_duration
from .identity import Identity, IdentityReader


class Session:
    def __init__(self, client: Client, expected_id: str | None) -> None:
        self.client = client
        self._expected_id = expected_id
        self._reader = IdentityReader(client)

    @cached_property
    def identity(self) -> Identity:
        """Raises when the cluster cannot be reached, or is not the one that `cluster_id` names. Ask before a write."""
        identity = self._reader.result()
        if self._expected_id is None or (identity.id or "").lower() == self._expected_id.strip().lower():
            return identity
        if identity.id_problem:
            raise FleetwardError(f"cluster_id cannot be checked. {identity.id_problem.message}")
        raise FleetwardError(
            f"{identity.server} is cluster {identity.id}, not {self._expected_id} as cluster_id requires."
        )

    def result(self, findings: Iterable[Finding], actions: Iterable[Action] = (), **own: object) -> Json:
        """A module's result. It is a failed one when nothing could be read, or time ran out on a read."""
        found = list(findings)
        result: Json = {
            "cluster": self.identity.to_dict(),
            "findings": [finding.to_dict() for finding in found],
            "actions": [action.to_dict() for action in actions],
            **own,
        }
        fatal = [finding for finding in (*found, *self.identity.problems) if finding.code == DeadlineExceeded.code]
        if not self.client.answered:
            fatal += [finding for finding in (*found, *self.identity.problems) if finding.severity == "unknown"]
        if fatal:
            result.update(failed=True, msg=fatal[0].message)
        return result


@contextmanager
def connect(task: Task) -> Iterator[Session]:
    params = task.params
    deadline = Deadline(parse_duration(params["deadline"], "deadline", allow_zero=False))
    request_timeout = parse_duration(params["request_timeout"], "request_timeout", allow_zero=False)
    if params["cluster_id"] is not None and not params["cluster_id"].strip():
        raise InputError("cluster_id is empty; give the id that cluster_info returns, or leave the option out.")
    options = target.connection_options(params)
    context = target.resolve(options, task.warnings.append)
    configured_proxy = str(context.cluster.get("proxy-url") or "")
    proxy = proxy_for(context.cluster["server"], configured_proxy, options.get("no_proxy"))
    transport = Transport(context.cluster, credentials.load(context, deadline), proxy, CONCURRENCY)
    client = Client(transport, request_timeout, deadline)
    try:
        yield Session(client, params["cluster_id"])
    finally:
        client.close()
