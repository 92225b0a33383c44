"""Names for a kind: in a gather's paths, and in messages."""

from __future__ import annotations

from ..._model.kinds import Api
from ..._model.source import Read


def in_words(read: Read) -> str:
    subject = f"the {read.api.kind} {read.name}" if read.name else f"{read.api.kind} objects"
    return f"{subject} in {read.namespace}" if read.namespace else subject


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
