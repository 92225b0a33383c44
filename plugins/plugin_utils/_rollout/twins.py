"""Two inventory hosts can reach one cluster. This finds every host of each cluster, so that the strictest can decide.

A host that has read its cluster knows that cluster's id. One that failed, or that --limit left out, does not. It
is looked into only if it is stricter than a host that is about to write.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from ...module_utils._errors import InputError
from ...module_utils._model.change import count_planned
from ...module_utils._model.data import Json
from ...module_utils._model.freeze import is_frozen
from ...module_utils._text.display import one_line
from .._config.guards import SHARED
from .addresses import Address, address_of, is_same_socket, is_same_url
from .protection import Protection
from .reading import Reading

AskId = Callable[[Json], str | None]
"""Asks a cluster for its id through these connection options. None means that it did not tell."""

_AT_ONCE = 16
_HOW_TO_TELL = "put its connection right, or give its cluster_id in fleetward_connection"


@dataclass(frozen=True, slots=True)
class Host:
    protection: Protection
    reading: Reading | None = None
    """None for a host that is not in this run."""
    connection: Callable[[], Json] = dict
    """Gives its connection options, or raises InputError."""

    @property
    def name(self) -> str:
        return self.protection.host

    @property
    def cluster_id(self) -> str | None:
        return self.reading.identity.id if self.reading else None

    @property
    def is_gather(self) -> bool:
        return bool(self.reading and self.reading.is_gather)

    @property
    def can_write(self) -> bool:
        reading = self.reading
        return bool(reading and not reading.has_failed and not reading.is_gather and not self.protection.error)

    @property
    def is_unchecked(self) -> bool:
        """Whether it is a live cluster of this run whose task failed, or whose guards cannot be read."""
        return bool(self.reading and not self.reading.is_gather and not self.can_write)


@dataclass(slots=True)
class Twins:
    by_cluster: dict[str, list[Host]] = field(default_factory=dict)
    """Every host of each cluster, by its id."""
    refusals: list[str] = field(default_factory=list)
    """Each names a guard that may be for any of the clusters."""


def find_twins(hosts: Sequence[Host], ask_id: AskId, *, to_undo: bool = False) -> Twins:
    twins = Twins()
    for host in hosts:
        if host.cluster_id and not host.is_gather:
            twins.by_cluster.setdefault(host.cluster_id, []).append(host)
    writers = [host for host in hosts if host.cluster_id and host.can_write]
    # An undo does not know its changes yet, and takes none of them from a plan or a check.
    writers = writers if to_undo else [host for host in writers if _planned(host)]
    if not writers:
        return twins
    unknown = [host for host in hosts if not host.cluster_id and not host.is_gather]
    blocking = {host.name for host in unknown if _blocks(host.protection, writers, to_undo)}
    kinds_of_writer = [] if to_undo else _distinct_protections(writers)
    stricter = [host for host in unknown if host.name in blocking or _differs(host.protection, kinds_of_writer)]
    if stricter:
        to_ask = blocking | {host.name for host in stricter if _differs_in_scope(host.protection, kinds_of_writer)}
        _Search(writers, ask_id, blocking, to_ask).place(stricter, twins)
    return twins


def _planned(host: Host, check: str | None = None) -> int:
    changes = host.reading.changes if host.reading else []
    return count_planned(change for change in changes if check in (None, change.check))


def _blocks(protection: Protection, writers: Sequence[Host], to_undo: bool) -> bool:
    """Whether the host would stop every write to some cluster of this run, if that were its own."""
    if protection.error or is_frozen(protection.frozen):
        return True
    for limit in protection.limits:
        for writer in writers:
            is_lower = any(limit.most < own.most for own in writer.protection.limits if own.name == limit.name)
            if is_lower and (to_undo or _planned(writer, limit.check) > limit.most):
                return True
    return False


def _distinct_protections(writers: Sequence[Host]) -> list[Protection]:
    distinct: list[Protection] = []
    for writer in writers:
        if not distinct or _differs(writer.protection, distinct[-1:]):
            distinct.append(writer.protection)
    return distinct


def _differs(protection: Protection, others: Sequence[Protection]) -> bool:
    return any((protection.choices, protection.approvals) != (other.choices, other.approvals) for other in others)


def _differs_in_scope(protection: Protection, others: Sequence[Protection]) -> bool:
    """Whether more differs than a role's options, which are too common a difference to contact a cluster for."""
    own = protection.choices.get(SHARED), protection.approvals
    return any(own != (other.choices.get(SHARED), other.approvals) for other in others)


class _Search:
    """Works out which of the writers' clusters a host reaches, when its own task has not said so."""

    def __init__(self, writers: Sequence[Host], ask_id: AskId, blocking: set[str], to_ask: set[str]) -> None:
        self._to_ask = to_ask
        self._ask_id = ask_id
        self._blocking = blocking
        self._addresses = [(str(writer.cluster_id), _address_of_writer(writer)) for writer in writers]

    def place(self, hosts: Sequence[Host], twins: Twins) -> None:
        # Ansible's templates are evaluated here, since they cannot be in another thread.
        connections = [_connection_of(host) for host in hosts]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            found = list(pool.map(self._clusters_of, hosts, connections))
        for host, clusters in zip(hosts, found, strict=True):
            if clusters is None and host.name in self._blocking:
                twins.refusals.append(
                    f"{one_line(host.name)} has a guard against these writes, and there is no telling which cluster "
                    f"it reaches; {_HOW_TO_TELL}."
                )
            for cluster_id, is_sure in (clusters or {}).items():
                twins.by_cluster.setdefault(cluster_id, []).append(host if is_sure else _as_a_possible_twin(host))

    def _clusters_of(self, host: Host, connection: Json) -> Mapping[str, bool] | None:
        """Each cluster that the host may reach, and whether it surely does. None means that it may reach any."""
        pinned = str(connection.pop("cluster_id", None) or "").strip().lower()
        by_pin = {cluster_id: True for cluster_id, _ in self._addresses if cluster_id.lower() == pinned}
        try:
            address = address_of(connection)
        except InputError:
            return by_pin if pinned else None
        by_url = {cluster_id: True for cluster_id, own in self._addresses if is_same_url(address.server, own.server)}
        by_likeness = {} if pinned else dict.fromkeys(self._resembling(address), False)
        if (by_url or by_likeness or host.name in self._to_ask) and (answer := self._ask_id(connection)):
            return {**by_pin, answer: True}
        return {**by_pin, **by_url} or by_likeness

    def _resembling(self, address: Address) -> set[str]:
        same_socket, same_authority = set(), set()
        for cluster_id, own in self._addresses:
            if own.server and is_same_socket(address.server, own.server):
                same_socket.add(cluster_id)
            if own.authority and own.authority == address.authority:
                same_authority.add(cluster_id)
        # A CA or a router that several clusters share is a company's, and tells nothing.
        return {cluster_id for ids in (same_socket, same_authority) if len(ids) == 1 for cluster_id in ids}


def _connection_of(host: Host) -> Json:
    try:
        return host.connection()
    except InputError:
        return {"kubeconfig": ""}


def _address_of_writer(writer: Host) -> Address:
    try:
        return address_of(_connection_of(writer))
    except InputError:
        # Its kubeconfig is on a bastion.
        return Address(writer.reading.identity.server or "" if writer.reading else "")


def _as_a_possible_twin(host: Host) -> Host:
    error = f"It did not say which cluster it reaches, and its address or CA is like this one's; {_HOW_TO_TELL}."
    return replace(host, protection=replace(host.protection, error=error))
