"""Where a host's connection leads, as far as its kubeconfig tells without asking the cluster."""

from __future__ import annotations

import socket
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlsplit

from ...module_utils._api import target
from ...module_utils._api.tls import read_pem
from ...module_utils._errors import InputError
from ...module_utils._model.data import Json


@dataclass(frozen=True, slots=True)
class Address:
    server: str
    authority: bytes | None = None
    """The CA that the server's certificate is checked against."""


def address_of(connection: Json) -> Address:
    """Raises InputError when the options name no server."""
    context = target.resolve(target.connection_options(connection), warn=lambda _message: None)
    try:
        authority = read_pem(context.cluster, "certificate-authority")
    except InputError:
        authority = None
    return Address(context.cluster["server"], authority and b"".join(authority.split()))


def is_same_url(server: str, other: str) -> bool:
    return _parts(server) == _parts(other)


def is_same_socket(server: str, other: str) -> bool:
    """Whether two names lead to one port of one machine. Several clusters can share that behind a router."""
    (host, *rest), (other_host, *other_rest) = _parts(server), _parts(other)
    return rest == other_rest and not _ip_addresses(host).isdisjoint(_ip_addresses(other_host))


def _parts(server: str) -> tuple[str, int, str]:
    url = urlsplit(server)
    return (url.hostname or "").rstrip("."), url.port or (443 if url.scheme == "https" else 80), url.path.rstrip("/")


@cache
def _ip_addresses(host: str) -> frozenset[str]:
    try:
        return frozenset(str(found[4][0]) for found in socket.getaddrinfo(host, None))
    except (OSError, UnicodeError):
        return frozenset()
