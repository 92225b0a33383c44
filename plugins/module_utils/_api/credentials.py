"""A context's credentials and trust as request headers and a TLS context. The only importer of kubernetes."""

from __future__ import annotations

import base64
import os
import ssl
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from urllib.parse import quote

from .._errors import InputError
from .._model.data import Json
from .._text.files import MIB, detect_encoding, read_bytes, read_text
from . import exec_plugin
from .deadline import Deadline
from .kubeconfig import Context

try:
    from kubernetes.config.kube_config import KubeConfigLoader
except ImportError:
    HAS_KUBERNETES = False
else:
    HAS_KUBERNETES = True

_STATIC = ("token", "tokenFile", "client-certificate", "client-certificate-data", "username")


@dataclass(frozen=True, slots=True)
class Credentials:
    headers: list[tuple[str, str]] = field(repr=False)
    tls: ssl.SSLContext | None


def load(context: Context, deadline: Deadline) -> Credentials:
    if not HAS_KUBERNETES:
        raise InputError("The Python package kubernetes is missing; install it with: pip install 'kubernetes>=31'")
    user = _plain_user(context, deadline)
    skip_verify = context.cluster.get("insecure-skip-tls-verify") or False
    if not isinstance(skip_verify, bool):
        raise InputError(f"insecure-skip-tls-verify of context '{context.name}' must be true or false, unquoted.")
    with ExitStack() as stack:
        cluster: Json = {"server": context.cluster["server"], "insecure-skip-tls-verify": skip_verify}
        login: Json = {key: str(user[key]).strip() for key in ("token", "username", "password") if user.get(key)}
        for source, section, key in (
            (context.cluster, cluster, "certificate-authority"),
            (user, login, "client-certificate"),
            (user, login, "client-key"),
        ):
            if (pem := _pem(source, key)) is not None:
                section[key] = stack.enter_context(_fleeting_file(pem))
        configuration = _configuration(cluster, login)
        tls = _tls(configuration) if cluster["server"].startswith("https") else None
    headers = [("Authorization", value) for value in set(configuration.api_key.values())]
    headers += _impersonation(user)
    if not all(value.isprintable() for _, value in headers):
        raise InputError(f"The token or user name for {cluster['server']} holds a line break or control character.")
    # http.client encodes header values as Latin-1, and the server reads UTF-8.
    return Credentials([(name, value.encode().decode("latin-1")) for name, value in headers], tls)


def _plain_user(context: Context, deadline: Deadline) -> Json:
    """The user, with every indirect credential fetched."""
    user = dict(context.user)
    if user.get("tokenFile") and (not user.get("token") or os.path.exists(str(user["tokenFile"]))):
        user["token"] = read_text(str(user["tokenFile"]), "token file", MIB)
    if provider := user.get("auth-provider"):
        # A refresh would spend the refresh token, and the new one could only be saved by rewriting the kubeconfig.
        config = provider.get("config") if isinstance(provider, Mapping) else None
        if not isinstance(config, Mapping) or not config.get("id-token"):
            raise InputError(f"The auth-provider of context '{context.name}' has no id-token; use an exec plugin.")
        user["token"] = config["id-token"]
    if user.get("exec") and not any(user.get(key) for key in _STATIC):
        user.update(exec_plugin.run(context, deadline))
    return user


def _pem(section: Json, key: str) -> bytes | None:
    if inline := section.get(f"{key}-data"):
        try:
            data = base64.b64decode("".join(inline.split()), validate=True)
        except (ValueError, AttributeError, TypeError):
            raise InputError(f"The kubeconfig's {key}-data is not valid base64.") from None
    elif section.get(key):
        data = read_bytes(str(section[key]), f"{key} file", 16 * MIB)
    else:
        return None
    return data.decode(detect_encoding(data[:4]), errors="replace").encode()


@contextmanager
def _fleeting_file(data: bytes) -> Iterator[str]:
    """A path for OpenSSL, which loads keys only from files. On Linux it has no name, so a kill leaves nothing."""
    nameless = os.path.isdir("/proc/self/fd")
    with tempfile.TemporaryFile() if nameless else tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        yield f"/proc/self/fd/{file.fileno()}" if nameless else str(file.name)


def _configuration(cluster: Json, user: Json) -> SimpleNamespace:
    config = {
        "clusters": [{"name": "it", "cluster": cluster}],
        "users": [{"name": "it", "user": user}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
    }
    # In place of the client's Configuration, which scans the whole environment for proxies three times over.
    configuration = SimpleNamespace(api_key={}, verify_ssl=True, ssl_ca_cert=None, cert_file=None, key_file=None)
    KubeConfigLoader(config, active_context="it").load_and_set(configuration)
    return configuration


def _tls(configuration: SimpleNamespace) -> ssl.SSLContext:
    """One context for all of a task's connections: loading certificates costs more than a handshake."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # As in Go, any certificate that is given is trusted.
    try:
        if not configuration.verify_ssl:
            tls.check_hostname = False
            tls.verify_mode = ssl.CERT_NONE
        elif configuration.ssl_ca_cert:
            tls.load_verify_locations(configuration.ssl_ca_cert)
        else:
            tls.load_default_certs()
    except ssl.SSLError:
        raise InputError(f"The certificate authority for {configuration.host} is not a PEM certificate.") from None
    if configuration.cert_file:
        try:
            # The empty password stops OpenSSL from asking for one on the terminal.
            tls.load_cert_chain(configuration.cert_file, configuration.key_file, password="")
        except OSError:
            raise InputError(
                f"The client certificate and key for {configuration.host} are not a matching, unencrypted PEM pair."
            ) from None
    return tls


def _impersonation(user: Json) -> list[tuple[str, str]]:
    groups, extra = user.get("as-groups") or [], user.get("as-user-extra") or {}
    if not isinstance(extra, Mapping) or not all(isinstance(values, list) for values in (groups, *extra.values())):
        raise InputError("The kubeconfig's as-groups, and each value of as-user-extra, must be a list.")
    pairs = [("User", user.get("as")), ("Uid", user.get("as-uid")), *(("Group", group) for group in groups)]
    pairs += [(f"Extra-{quote(str(key), safe='')}", value) for key, values in extra.items() for value in values]
    return [(f"Impersonate-{name}", str(value)) for name, value in pairs if value]
