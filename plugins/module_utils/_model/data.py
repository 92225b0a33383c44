"""Objects as an API server or a gather gives them. A field of the wrong type reads as one that is absent."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .._text.durations import parse_time

Json = dict[str, Any]


def dig(data: Any, *keys: str) -> Any:
    """The value at a path of keys, or None when any step is missing."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *keys: str) -> str:
    value = dig(data, *keys)
    return value if isinstance(value, str) else ""


def number_at(data: Any, *keys: str) -> int | None:
    value = dig(data, *keys)
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def dict_at(data: Any, *keys: str) -> Json:
    value = dig(data, *keys)
    return value if isinstance(value, dict) else {}


def list_at(data: Any, *keys: str) -> list[Any]:
    value = dig(data, *keys)
    return value if isinstance(value, list) else []


def time_at(data: Any, *keys: str) -> datetime | None:
    value = dig(data, *keys)
    return None if value is None else parse_time(value)


@dataclass(frozen=True, slots=True)
class Condition:
    """One entry of an object's `status.conditions`."""

    type: str
    status: str
    reason: str
    message: str
    since: datetime | None


def conditions(resource: Any) -> list[Condition]:
    found = []
    for entry in list_at(resource, "status", "conditions"):
        texts = [text_at(entry, key) for key in ("type", "status", "reason", "message")]
        found.append(Condition(texts[0], texts[1], texts[2], texts[3], time_at(entry, "lastTransitionTime")))
    return found


def condition(resource: Any, condition_type: str) -> Condition | None:
    return next((found for found in conditions(resource) if found.type == condition_type), None)


def true_conditions(resource: Any) -> list[str]:
    """The types of the conditions that hold."""
    return [found.type for found in conditions(resource) if found.status == "True"]
