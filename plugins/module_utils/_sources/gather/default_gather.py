"""What a finished run of the default must-gather image has collected in full.

Most kinds are written one file to an object, so a kind with no objects leaves no trace. Only a run that asked for
the kind, and ended, proves that there were none.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from ..._model.data import Json, list_at, text_at
from .capture_time import times_recorded
from .contents import Contents

# The image's script asks for all of these in every release.
_ALWAYS_ASKED_FOR = {
    "": ("nodes", "persistentvolumes"),
    "certificates.k8s.io": ("certificatesigningrequests",),
    "config.openshift.io": ("clusteroperators", "clusterversions"),
    "storage.k8s.io": ("storageclasses", "volumeattachments", "csidrivers", "csinodes"),
    "operators.coreos.com": (
        "catalogsources",
        "clusterserviceversions",
        "installplans",
        "operatorgroups",
        "subscriptions",
    ),
}
_FAILURE = re.compile("skipping gathering | is forbidden: |unable to handle the request")


def finished_roots(contents: Contents, roots: Iterable[str]) -> list[str]:
    """Those roots that the default image wrote, in a run that ended."""
    finished = []
    for root in roots:
        version = contents.files.get(f"{root}version")
        is_default = version and version.text_or_nothing().startswith("openshift/must-gather")
        if is_default and _has_ended(contents, root):
            finished.append(root)
    return finished


def _has_ended(contents: Contents, root: str) -> bool:
    """`oc` notes the time when it starts and when it ends, both beside the image's folder and inside it."""
    outer = posixpath.join(posixpath.dirname(root.rstrip("/")), "timestamp")
    record = contents.files.get(outer) or contents.files.get(f"{root}timestamp")
    return record is not None and len(times_recorded(record)) >= 2


class DefaultGather:
    def __init__(self, contents: Contents, roots: Iterable[str], operators: Iterable[Json]) -> None:
        self._asked_for: set[tuple[str, str, str]] = set()
        """Group, plural and namespace. An empty namespace stands for all."""
        for group, plurals in _ALWAYS_ASKED_FOR.items():
            self._asked_for.update((group, plural, "") for plural in plurals)
        for operator in operators:
            for related in list_at(operator, "status", "relatedObjects"):
                if not text_at(related, "name"):
                    group, plural = text_at(related, "group"), text_at(related, "resource").lower()
                    self._asked_for.add((group, plural, text_at(related, "namespace")))
        self._failures: list[str] = []
        for root in roots:
            if log := contents.files.get(f"{root}gather.logs"):
                self._failures += filter(_FAILURE.search, log.text_or_nothing().splitlines())

    def has_all(self, group: str, plural: str, namespace: str | None) -> bool:
        asked = (group, plural, "") in self._asked_for or (group, plural, namespace) in self._asked_for
        return asked and not any(plural in line for line in self._failures)
