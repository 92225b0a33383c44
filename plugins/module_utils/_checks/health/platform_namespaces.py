"""Reads the unwell pods of the platform's namespaces, without listing anybody else's pods."""

from __future__ import annotations

from collections.abc import Sequence

from ..._model.data import Json, text_at
from ..._model.kinds import NAMESPACES
from ..._model.source import Read
from ..common.gaps import Gaps
from ..common.kinds import is_platform_namespace
from ..common.pods import Pod, unwell_pods


def _name_if_platform(data: Json) -> str | None:
    name = text_at(data, "metadata", "name")
    return name if is_platform_namespace(name) else None


PLATFORM_NAMESPACES = Read(NAMESPACES, metadata_only=True, reduce=_name_if_platform)


def unwell_platform_pods(gaps: Gaps, further_namespaces: Sequence[str] = ()) -> list[Pod]:
    if gaps.cluster.server is None:
        # A gather may hold pods without their Namespaces, and no server is spared by asking for less.
        pods = gaps.objects(unwell_pods(None)) or []
        return [pod for pod in pods if is_platform_namespace(pod.namespace) or pod.namespace in further_namespaces]
    namespaces = {*(gaps.objects(PLATFORM_NAMESPACES) or ()), *further_namespaces}
    # A list of all namespaces is in the order of `namespace/name`, and so is a gather's.
    return gaps.objects_of_all([unwell_pods(name) for name in sorted(namespaces, key=lambda name: f"{name}/")])
