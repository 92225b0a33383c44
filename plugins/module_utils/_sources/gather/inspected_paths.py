"""What a path says about a file that `oc adm inspect` has written, alone or as part of a must-gather."""

from __future__ import annotations

import re
from dataclasses import dataclass

_STEP = r"[^/]+"
_ROOT = r"(?P<root>(?:.*/)?)"
_NAMESPACE = rf"namespaces/(?P<namespace>{_STEP})"
_KIND = r"(?P<group>[a-z0-9.-]+)/(?P<plural>[a-z0-9]+)"
_ENDING = r"\.(?i:ya?ml|json)"
# Plug-ins nest one root in another, so the last place in a path that fits is the one that counts.
_NAMESPACE_ITSELF = re.compile(rf"{_ROOT}{_NAMESPACE}/(?P=namespace){_ENDING}")
_POD = re.compile(rf"{_ROOT}{_NAMESPACE}/pods/(?P<name>{_STEP})/(?P=name){_ENDING}")
_OBJECTS = re.compile(rf"{_ROOT}(?:cluster-scoped-resources|{_NAMESPACE})/{_KIND}(?:/(?P<name>{_STEP}))?{_ENDING}")
_GROUPS_WITHOUT_A_DOT = ("core", "apps", "batch", "policy", "autoscaling", "extensions")


@dataclass(frozen=True, slots=True)
class Place:
    root: str
    """The folder that was written to, with its last slash."""
    group: str
    plural: str
    namespace: str | None
    name: str | None
    """None for a List."""


def place_of(path: str) -> Place | None:
    if match := _NAMESPACE_ITSELF.fullmatch(path):
        return Place(match["root"], "", "namespaces", None, match["namespace"])
    if match := _POD.fullmatch(path):
        return Place(match["root"], "", "pods", match["namespace"], match["name"])
    match = _OBJECTS.fullmatch(path)
    if match is None or not ("." in match["group"] or match["group"] in _GROUPS_WITHOUT_A_DOT):
        return None
    group = "" if match["group"] == "core" else match["group"]
    return Place(match["root"], group, match["plural"], match["namespace"], match["name"])
