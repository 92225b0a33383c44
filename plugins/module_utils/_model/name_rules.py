"""The shapes that Kubernetes demands of names, namespaces and labels."""

from __future__ import annotations

import re

_DNS_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
SUBDOMAIN = re.compile(rf"(?=.{{1,253}}\Z){_DNS_LABEL}(?:\.{_DNS_LABEL})*")
NAMESPACE = re.compile(rf"(?=.{{1,63}}\Z){_DNS_LABEL}")
_LABEL = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")


def is_label_key(key: object) -> bool:
    if not isinstance(key, str):
        return False
    prefix, slash, name = key.rpartition("/")
    return bool(_LABEL.fullmatch(name) and (not slash or SUBDOMAIN.fullmatch(prefix)))


def is_label_value(value: str) -> bool:
    return not value or bool(_LABEL.fullmatch(value))
