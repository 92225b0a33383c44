"""The plural that a server most likely has for a kind."""

from __future__ import annotations

from ..._model.kinds import Api


def likely_plural(api: Api) -> str:
    if api.plural:
        return api.plural
    kind = api.kind.lower()
    if kind == "endpoints":
        return kind
    if kind.endswith(("s", "x", "ch", "sh")):
        return f"{kind}es"
    if kind.endswith("y") and not kind.endswith(("ay", "ey", "oy", "uy")):
        return f"{kind[:-1]}ies"
    return f"{kind}s"
