"""The only code that changes a cluster: back up, write with a precondition, and settle any doubt by reading."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Protocol

from .._api.client import Client
from .._errors import FleetwardError
from .._model.changes import Action, Outcome, Verb
from .._model.data import Json
from .._model.kinds import Api
from .._model.request_errors import ClusterError, Conflict, NoAnswer, NotFound, Refused
from .approval import covers
from .backups import Backups, discard

BATCH = 50
ATTEMPTS = 4


class Subject(Protocol):
    """What the executor needs to know about the kind of object that it changes."""

    api: Api

    def objection(self, namespace: str) -> str | None:
        """Why nothing in the namespace may be changed right now. Asked before each batch of writes."""

    def replan(self, action: Action, current: Json) -> Action | str:
        """The action that the object calls for as it is now, or the reason that it calls for none."""

    def backup(self, action: Action) -> Json:
        """What to save beside the action itself."""


class Executor:
    def __init__(self, client: Client, subject: Subject, backups: Backups | None, *, approved_only: bool) -> None:
        self._client = client
        self._subject = subject
        self._backups = backups
        self._approved_only = approved_only
        self._parent = os.getppid()
        self.halted: str | None = None
        """Why the remaining actions were not tried."""

    def apply(self, actions: Sequence[Action]) -> list[Action]:
        """The same actions, with an outcome for each planned one. One object's failure does not stop the others."""
        result = list(actions)
        planned = [index for index, action in enumerate(actions) if action.is_planned]
        for start in range(0, len(planned), BATCH):
            batch = {index: str(actions[index].resource.namespace) for index in planned[start : start + BATCH]}
            objections = {namespace: self._objection(namespace) for namespace in dict.fromkeys(batch.values())}
            running = {
                index: self._client.spawn(self._one, actions[index], objections[batch[index]]) for index in batch
            }
            for index, future in running.items():
                result[index] = future.result()
        return result

    def _objection(self, namespace: str) -> str | None:
        try:
            return None if self.halted else self._subject.objection(namespace)
        except ClusterError as error:
            self.halted = str(error)
            return None

    def _one(self, action: Action, objection: str | None) -> Action:
        if os.getppid() != self._parent:
            self.halted = "The playbook has ended."  # Ansible's workers outlive one that is killed.
        if self.halted or objection:
            return action.ended(Outcome.SKIPPED, objection or f"It was not tried. {self.halted}")
        for attempt in range(ATTEMPTS):
            try:
                done = self._write(self._backed_up(action))
                if isinstance(done, Action):
                    return done
                fresh = self._after_conflict(action, done)
            except FleetwardError as error:
                return action.ended(Outcome.FAILED, str(error))
            if not fresh.is_planned:
                return fresh
            action = fresh
            self._client.back_off(attempt - 2)
        return action.ended(Outcome.CONFLICT, "Something else keeps changing it, so it was left alone.")

    def _backed_up(self, action: Action) -> Action:
        if self._backups is None:
            return action
        return action.backed_up(self._backups.save(action, self._subject.backup(action)))

    def _write(self, action: Action) -> Action | Json:
        """The action with its outcome or, when the precondition failed, the object as it is now."""
        doubt: NoAnswer | None = None
        """Set once a write has gone unanswered. It may land at any time after that."""
        for attempt in range(ATTEMPTS):
            try:
                return self._send(action)
            except (Conflict, NotFound) as error:
                refusal: Refused | None = error
            except NoAnswer as error:
                doubt, refusal = error, None
            except Refused as error:
                return _unwritten(action, doubt).ended(Outcome.FAILED, str(error))
            try:
                current = self._client.find(self._subject.api, str(action.resource.name), action.resource.namespace)
            except ClusterError as error:
                return self._unsettled(action, doubt, error)
            if doubt and _took_effect(action, current):
                return action.ended(Outcome.APPLIED)
            if current is None:
                return action.ended(Outcome.GONE, "It was already gone.")
            if isinstance(refusal, NotFound) and current["metadata"].get("uid") == action.uid:
                return _unwritten(action, doubt).ended(Outcome.FAILED, str(refusal))
            if refusal:
                _unwritten(action, doubt)
                return current
            self._client.back_off(attempt)
        return action.ended(Outcome.FAILED, str(doubt))

    def _send(self, action: Action) -> Action:
        api, name, namespace = self._subject.api, action.resource.name, action.resource.namespace
        if action.verb is Verb.LABEL:
            patch = {"metadata": {"resourceVersion": action.resource_version, "labels": dict(action.labels)}}
            if not _took_effect(action, self._client.write("PATCH", api, patch, name, namespace)):
                return action.ended(Outcome.FAILED, "The server accepted the labels and did not store them as sent.")
            return action.ended(Outcome.APPLIED)
        options = {"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": {"uid": action.uid}}
        reply = self._client.write("DELETE", api, options, name, namespace)
        held = (reply.get("metadata") or {}).get("finalizers")
        return action.ended(Outcome.APPLIED, f"{action.reason} It stays until its finalizers end." if held else None)

    def _unsettled(self, action: Action, doubt: NoAnswer | None, error: ClusterError) -> Action:
        if isinstance(error, NoAnswer):
            self.halted = self.halted or str(doubt or error)
        reason = f"{doubt} The change may have been made all the same; run again to settle it." if doubt else str(error)
        return _unwritten(action, doubt).ended(Outcome.FAILED, reason)

    def _after_conflict(self, action: Action, current: Json) -> Action:
        if current["metadata"].get("uid") != action.uid:
            return action.ended(
                Outcome.CONFLICT, "It was created again under the same name; the new one is left alone."
            )
        fresh = self._subject.replan(action, current)
        if isinstance(fresh, str):
            return action.ended(Outcome.CONFLICT, f"Something else changed it meanwhile. {fresh}")
        if self._approved_only and not covers(action, fresh):
            return action.ended(Outcome.CONFLICT, "Something else changed it, and what it now needs is not approved.")
        return fresh


def _took_effect(action: Action, current: Json | None) -> bool:
    metadata = (current or {}).get("metadata") or {}
    if action.verb is Verb.DELETE:
        return metadata.get("uid") != action.uid or bool(metadata.get("deletionTimestamp"))
    labels = metadata.get("labels") or {}
    return metadata.get("uid") == action.uid and all(labels.get(key) == value for key, value in action.labels.items())


def _unwritten(action: Action, doubt: NoAnswer | None) -> Action:
    """Drop the backup of a write that was refused, unless an earlier try may have landed."""
    if doubt:
        return action
    discard(action.backup)
    return action.backed_up(None)
