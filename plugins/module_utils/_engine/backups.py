"""Backup files: one for each change, private, whole or absent, and never overwritten."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from .._errors import FleetwardError, InputError
from .._model.changes import Action
from .._model.data import Json
from .._text.documents import load_document
from .._text.files import MIB

FORMAT_VERSION = 1
MAX_SIZE = 128 * MIB


def _folder_name(cluster_id: str) -> str:
    return quote(cluster_id, safe="").replace(".", "%2E")


@dataclass(frozen=True, slots=True)
class Backups:
    """Writes one cluster's backups, in a folder named by its id."""

    root: str
    cluster: Json

    def save(self, action: Action, content: Json) -> str:
        """Returns the file's path once it is on disk."""
        now, resource = datetime.now(UTC), action.resource
        folder = Path(self.root, _folder_name(self.cluster["id"]))
        # Time first, so that names sort in the order of the changes. The random part makes each name new.
        stem = quote(f"{action.verb}-{resource.namespace}-{resource.name}", safe="")[:180]
        path = folder / f"{now:%Y%m%dT%H%M%S.%fZ}-{stem}-{secrets.token_hex(6)}.json"
        change = {key: value for key, value in action.to_dict().items() if key not in ("outcome", "backup")}
        header = {"format_version": FORMAT_VERSION, "saved_at": now.isoformat(), "cluster": self.cluster}
        try:
            for level in (folder.parent, folder):
                level.mkdir(mode=0o700, parents=True, exist_ok=True)
            _write_durably(path, json.dumps({**header, "action": change, **content}).encode())
        except OSError as error:
            message = f"No backup could be saved in {self.root}: {error.strerror}. Without one, nothing is written."
            raise FleetwardError(message) from None
        return str(path)


def discard(path: str | None) -> None:
    """Remove the backup of a write that surely did not happen, so that undo never takes back someone else's."""
    if path:
        with contextlib.suppress(OSError):
            os.unlink(path)


def _write_durably(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".partial")
    try:
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.rename(path)
    except OSError:
        discard(str(partial))
        raise
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def find_root(source: str) -> Path:
    """The backup folder that `source` is, or that it holds as a remediation's report folder does."""
    path = Path(source)
    if not source.strip() or not os.path.isdir(path):
        raise InputError(f"The folder to undo from, '{source}', does not exist.")
    if os.path.isdir(path / "backup"):
        return path / "backup"
    if path.name == "backup" or any(path.glob("*/*Z-*.json")):
        return path
    raise InputError(f"{source} holds no backups; give a remediation's report folder, or a backup_dir.")


def read_all(root: Path, cluster_id: str) -> Iterator[Action | InputError]:
    """A cluster's recorded changes, oldest first, with an error in the place of each file that cannot be used."""
    folder = root / _folder_name(cluster_id)
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".json"))
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"The backup folder {folder} cannot be read: {error.strerror}.") from None
    for name in names:
        try:
            yield _read(str(folder / name), cluster_id)
        except InputError as error:
            yield error


def _read(path: str, cluster_id: str) -> Action:
    record = load_document(path, "backup", MAX_SIZE)
    try:
        if record["format_version"] != FORMAT_VERSION:
            raise InputError(f"The backup {path} is not of format_version {FORMAT_VERSION}, which this release reads.")
        if record["cluster"]["id"] != cluster_id:
            raise InputError(f"The backup {path} is of another cluster.")
        action = Action.from_dict(record["action"])
        if action.labels.keys() != action.previous.keys():
            raise KeyError("previous")
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(f"The backup {path} is damaged, or is not a backup.") from None
    return action.backed_up(path)
