"""A user's change to a Machine's labels gets the guard of the check machine_labels.

A label can move a Machine into or out of a selector, and a controller then replaces or deletes it.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..._model.change import Change
from ..._model.cluster import Cluster
from ..._model.data import Json, dict_at
from ..._model.kinds import MACHINES
from ..._model.request_errors import ClusterError
from ..._model.source import Read
from ..machine_labels.check import MACHINE_LABELS
from .fixes import DeclaredFix
from .selection import is_kind


def guard_reads(fix: DeclaredFix | None) -> Sequence[Read]:
    return MACHINE_LABELS.may_read if fix and _relabels_machines(fix) else ()


def guarded(change: Change, fix: DeclaredFix, machine: Json, cluster: Cluster) -> Change:
    object_to = MACHINE_LABELS.fix and MACHINE_LABELS.fix.undo_objection
    if not object_to or not _relabels_machines(fix):
        return change
    try:
        objection = object_to(cluster, change, machine)
    except ClusterError as error:
        objection = f"A label could move it into or out of a selector, and that cannot be checked. {error}"
    return change.withheld(objection) if objection else change


def _relabels_machines(fix: DeclaredFix) -> bool:
    is_machine = fix.api.group == MACHINES.group and is_kind(fix.api.kind, MACHINES.kind)
    return is_machine and bool(dict_at(fix.patch, "metadata", "labels"))
