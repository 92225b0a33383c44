"""Where a host's connection leads, as far as its kubeconfig tells without asking the cluster."""

from __future__ import annotations

import socket
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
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


class _Url(NamedTuple):
    host: str
    port: int
    path: str


def address_of(connection: Json) -> Address:
    """Raises InputError when the options name no server."""
    context = target.resolve(target.connection_options(connection), warn=lambda _message: None)
    try:
        authority = read_pem(context.cluster, "certificate-authority")
    except InputError:
        authority = None
    return Address(context.cluster["server"], authority and b"".join(authority.split()))


def is_same_url(server: str, other: str) -> bool:
    return _parsed(server) == _parsed(other)


def is_same_socket(server: str, other: str) -> bool:
    """Whether two names lead to one port of one machine. Several clusters can share that behind a router."""
    url, other_url = _parsed(server), _parsed(other)
    if url.port != other_url.port or url.path != other_url.path:
        return False
    return not _ip_addresses(url.host).isdisjoint(_ip_addresses(other_url.host))


def _parsed(server: str) -> _Url:
    url = urlsplit(server)
    default_port = 443 if url.scheme == "https" else 80
    return _Url((url.hostname or "").rstrip("."), url.port or default_port, url.path.rstrip("/"))


@cache
def _ip_addresses(host: str) -> frozenset[str]:
    try:
        found = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return frozenset()
    return frozenset(str(socket_address[0]) for *_, socket_address in found)
