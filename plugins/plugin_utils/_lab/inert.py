"""Takes out of an object whatever would make an API server dial. Real objects hold real addresses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...module_utils._model.data import Json
from .kinds import group_of

# No object can both have a label and lack it.
_MATCHES_NOTHING = [
    {"key": "fleetward.io/lab", "operator": "Exists"},
    {"key": "fleetward.io/lab", "operator": "DoesNotExist"},
]
# The server dials an APIService's backend unasked, and would send its events to an AuditSink.
_LEFT_OUT = {("apiregistration.k8s.io", "APIService"), ("auditregistration.k8s.io", "AuditSink")}


def must_be_left_out(obj: Json) -> bool:
    return (group_of(obj["apiVersion"]), obj["kind"]) in _LEFT_OUT


def make_inert(obj: Json) -> None:
    """Changes the object in place. A part with the wrong shape is skipped, since the server will refuse it."""
    if disarm := _DISARM.get((group_of(obj["apiVersion"]), obj["kind"])):
        disarm(obj)


def _node(node: Json) -> None:
    """The server dials a node for a pod's log, for exec, attach and port-forward, and as a proxy."""
    _mapping(node.get("status")).pop("addresses", None)


def _pod(pod: Json) -> None:
    """The server dials a pod as a proxy."""
    for field in ("podIP", "podIPs"):
        _mapping(pod.get("status")).pop(field, None)


def _endpoints(endpoints: Json) -> None:
    """As a proxy for a Service, the server dials only the addresses that name a pod."""
    for subset in _mappings(endpoints.get("subsets")):
        for address in _mappings(subset.get("addresses")):
            address.pop("targetRef", None)


def _webhook_configuration(configuration: Json) -> None:
    """The webhooks stay for checks to read, and no request matches them."""
    for webhook in _mappings(configuration.get("webhooks")):
        selector = _mapping(webhook.get("objectSelector"))
        expressions = _mappings(selector.get("matchExpressions"))
        webhook["objectSelector"] = {**selector, "matchExpressions": expressions + _MATCHES_NOTHING}


def _custom_resource_definition(definition: Json) -> None:
    _mapping(definition.get("spec")).pop("conversion", None)


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _mappings(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


_DISARM: dict[tuple[str, str], Callable[[Json], None]] = {
    ("", "Node"): _node,
    ("", "Pod"): _pod,
    ("", "Endpoints"): _endpoints,
    ("admissionregistration.k8s.io", "MutatingWebhookConfiguration"): _webhook_configuration,
    ("admissionregistration.k8s.io", "ValidatingWebhookConfiguration"): _webhook_configuration,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _custom_resource_definition,
}
