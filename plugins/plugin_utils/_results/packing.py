"""The playbooks keep the bulk of a cluster's result as one JSON text.

Ansible walks and copies every value of a result several times, which costs more than the checks. One text is one value.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ...module_utils._model.data import Json

_BULK = ("findings", "actions", "checks")
_PACKED = "packed"


def packed(result: Json) -> Json:
    bulk = {key: result[key] for key in _BULK if key in result}
    rest = {key: value for key, value in result.items() if key not in bulk}
    return {**rest, _PACKED: json.dumps(bulk, separators=(",", ":"))}


def bulk_of(result: Mapping[str, Any]) -> Json:
    """What was packed, as plain data. A result that Ansible made itself, as for a failure, has nothing."""
    bulk: Json = json.loads(result.get(_PACKED, "{}"))
    return bulk


def unpacked(result: Mapping[str, Any]) -> Json:
    return {**{key: value for key, value in result.items() if key != _PACKED}, **bulk_of(result)}
