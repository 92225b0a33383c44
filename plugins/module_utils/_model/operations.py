"""The ways in which an object can be changed.

Each operation owns all that differs between them: its request and precondition, what an approval of it covers, its
diff, and its inverse. Nothing else asks which verb a change has.
"""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from . import merge_patch
from .data import Json, dict_at, dig, true_conditions
from .merge_patch import Path, same

Labels = Mapping[str, str | None]
"""Label values by key. None stands for a label that is absent."""


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    body: Json
    subresource: str = ""


class Operation(ABC):
    verb: ClassVar[str]
    format_version: ClassVar[int]
    """The oldest format of plans and backups that can hold it."""
    rights: ClassVar[tuple[str, str]]
    """The RBAC verb that it needs, and on which subresource."""
    removes_object: ClassVar[bool] = False
    past_tense: ClassVar[str] = "changed"

    @classmethod
    def from_dict(cls, data: Json) -> Operation:
        """The reverse of `to_dict`. Raises KeyError, TypeError or ValueError for anything else."""
        return cls()

    def to_dict(self) -> Json:
        """The keys that it adds to an action."""
        return {}

    @abstractmethod
    def request(self, uid: str, resource_version: str) -> Request:
        """What to send. The server must refuse it unless the object is the one that was decided on."""

    @abstractmethod
    def took_effect(self, uid: str, current: Json | None) -> bool:
        """Whether the object, as it is now, shows the change."""

    @abstractmethod
    def diff(self, name: str) -> tuple[str, str]:
        """Text for before and for after."""

    def covers(self, other: Operation) -> bool:
        """Whether approving this operation also approves `other`."""
        return self == other

    def overlaps(self, other: Operation) -> bool:
        """Whether `other` would do a part of this operation again."""
        return self.verb == other.verb


class Edit(Operation):
    """An operation that sets fields. It knows their old values, so it can be undone."""

    rights = ("patch", "")
    noun: ClassVar[str]
    """What it changes, as messages and finding codes call it."""

    @property
    @abstractmethod
    def forward(self) -> Json:
        """The merge patch that makes the change."""

    @property
    @abstractmethod
    def backward(self) -> Json:
        """The merge patch that takes it back."""

    @classmethod
    @abstractmethod
    def between(cls, before: Json, after: Json) -> Edit:
        """The edit that turns one state of an object into another."""

    def show(self, path: Path) -> str:
        return ".".join(path)

    def edits(self) -> Iterator[tuple[Path, Any, Any]]:
        """Each path, with its old and its new value."""
        backward = self.backward
        for path, new in merge_patch.leaves(self.forward):
            yield path, dig(backward, *path), new

    def request(self, uid: str, resource_version: str) -> Request:
        if not resource_version:
            raise ValueError("An edit is never sent without a precondition.")
        patch = self.forward
        metadata = {"resourceVersion": resource_version, **dict_at(patch, "metadata")}
        return Request("PATCH", {**patch, "metadata": metadata})

    def took_effect(self, uid: str, current: Json | None) -> bool:
        stored = all(merge_patch.holds(dig(current, *path), new) for path, _old, new in self.edits())
        return stored and dig(current, "metadata", "uid") == uid

    def covers(self, other: Operation) -> bool:
        if not isinstance(other, type(self)):
            return False
        approved = {path: [old, new] for path, old, new in self.edits()}
        return all(same(approved.get(path), [old, new]) for path, old, new in other.edits())

    def overlaps(self, other: Operation) -> bool:
        own_paths = {path for path, _old, _new in self.edits()}
        return isinstance(other, Edit) and any(path in own_paths for path, _old, _new in other.edits())

    def diff(self, name: str) -> tuple[str, str]:
        before, after = "", ""
        for path, old, new in self.edits():
            before += self._diff_line(path, old)
            after += self._diff_line(path, new)
        return before, after

    def _diff_line(self, path: Path, value: Any) -> str:
        if value is None:
            return ""
        is_plain = isinstance(value, str) and value.isprintable()
        return f"{self.show(path)}: {value if is_plain else json.dumps(value)}\n"

    def taken_back(self, current: Json) -> Json:
        """The object without this edit. A path that no longer has the value that the edit gave it is left alone."""
        restored = current
        for path, old, new in self.edits():
            if _is_as_left(dig(current, *path), new):
                restored = merge_patch.merged(restored, merge_patch.at_path(path, old))
        # The edit may have created the maps around its values, or put one in the place of another value.
        for path, old in merge_patch.leaves(self.backward):
            if isinstance(dig(restored, *path), dict) and _is_hollow(dig(restored, *path)) and old != {}:
                restored = merge_patch.merged(restored, merge_patch.at_path(path, old))
        return restored


def _is_as_left(stored: Any, sent: Any) -> bool:
    """A list is sent whole, and a server fills in defaults inside its items."""
    if isinstance(sent, list):
        return merge_patch.holds(stored, sent)
    return same(stored, sent) or (stored is None and not sent)


def _is_hollow(value: Any) -> bool:
    return isinstance(value, dict) and all(map(_is_hollow, value.values()))


@dataclass(frozen=True)
class Relabel(Edit):
    labels: Labels
    previous: Labels

    verb = "label"
    format_version = 1
    noun = "labels"

    @classmethod
    def from_dict(cls, data: Json) -> Relabel:
        labels, previous = dict(data.get("labels", {})), dict(data.get("previous", {}))
        if not all(isinstance(value, str | None) for value in [*labels.values(), *previous.values()]):
            raise TypeError("A label's value is text.")
        return cls(labels, previous)

    @classmethod
    def between(cls, before: Json, after: Json) -> Relabel:
        old, new = dict_at(before, "metadata", "labels"), dict_at(after, "metadata", "labels")
        return cls(merge_patch.difference(old, new), merge_patch.difference(new, old))

    def to_dict(self) -> Json:
        return {"labels": dict(self.labels), "previous": dict(self.previous)}

    @property
    def forward(self) -> Json:
        return {"metadata": {"labels": dict(self.labels)}} if self.labels else {}

    @property
    def backward(self) -> Json:
        return {"metadata": {"labels": dict(self.previous)}} if self.previous else {}

    def took_effect(self, uid: str, current: Json | None) -> bool:
        stored = dict_at(current, "metadata", "labels")
        as_sent = all(stored.get(key) == value for key, value in self.labels.items())
        return as_sent and dig(current, "metadata", "uid") == uid

    def show(self, path: Path) -> str:
        return path[-1]


@dataclass(frozen=True)
class Patch(Edit):
    patch: Json
    previous: Json

    verb = "patch"
    format_version = 2
    noun = "fields"

    @classmethod
    def of(cls, current: Json, wanted: Json) -> Patch:
        """The part of the merge patch `wanted` that would change `current`. Its `patch` is empty if none would."""
        return cls.between(current, merge_patch.merged(current, wanted))

    @classmethod
    def between(cls, before: Json, after: Json) -> Patch:
        return cls(merge_patch.difference(before, after), merge_patch.difference(after, before))

    @classmethod
    def from_dict(cls, data: Json) -> Patch:
        if not isinstance(data["patch"], dict) or not isinstance(data["previous"], dict):
            raise TypeError("A patch is an object.")
        return cls(data["patch"], data["previous"])

    def to_dict(self) -> Json:
        return {"patch": self.patch, "previous": self.previous}

    @property
    def forward(self) -> Json:
        return self.patch

    @property
    def backward(self) -> Json:
        return self.previous


@dataclass(frozen=True)
class Delete(Operation):
    verb = "delete"
    format_version = 1
    rights = ("delete", "")
    removes_object = True
    past_tense = "deleted"

    def request(self, uid: str, resource_version: str) -> Request:
        preconditions = {"uid": uid, "resourceVersion": resource_version} if resource_version else {"uid": uid}
        # Without a policy, some kinds, such as Jobs, leave their pods behind.
        options = {"preconditions": preconditions, "propagationPolicy": "Background"}
        return Request("DELETE", {"apiVersion": "v1", "kind": "DeleteOptions", **options})

    def took_effect(self, uid: str, current: Json | None) -> bool:
        return dig(current, "metadata", "uid") != uid or bool(dig(current, "metadata", "deletionTimestamp"))

    def diff(self, name: str) -> tuple[str, str]:
        return f"{name}\n", ""


@dataclass(frozen=True)
class Approve(Operation):
    """Approves a CertificateSigningRequest that has no conditions yet."""

    verb = "approve"
    format_version = 2
    rights = ("patch", "approval")
    past_tense = "approved"

    def request(self, uid: str, resource_version: str) -> Request:
        if not resource_version:
            raise ValueError("An approval is never sent without a precondition.")
        message = "It was approved by fleetward.openshift, under the rules of cluster-machine-approver."
        approved = {"type": "Approved", "status": "True", "reason": "FleetwardApprove", "message": message}
        body = {"metadata": {"resourceVersion": resource_version}, "status": {"conditions": [approved]}}
        return Request("PATCH", body, "approval")

    def took_effect(self, uid: str, current: Json | None) -> bool:
        return dig(current, "metadata", "uid") == uid and "Approved" in true_conditions(current)

    def diff(self, name: str) -> tuple[str, str]:
        return f"{name}: Pending\n", f"{name}: Approved\n"


_OPERATIONS: Sequence[type[Operation]] = (Relabel, Patch, Delete, Approve)
OPERATIONS = {operation.verb: operation for operation in _OPERATIONS}
