"""A folder of `oc get -o yaml` or `-o json` output. Its files have any names, and each may hold any kinds."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..._model.request_errors import NotCollected
from ..._model.source import Read
from ..._text.display import counted
from .contents import GatherFile, Unreadable
from .names import likely_plural
from .objects import DamagedFile, Found, ObjectStore, PackedObject

_KIND = re.compile(r"""kind["']?\s*:\s*["']?([A-Za-z0-9]+)""")


class Dump:
    def __init__(self, files: Iterable[GatherFile]) -> None:
        self._files = sorted(files, key=lambda file: file.name)
        self._store = ObjectStore()

    def find(self, read: Read) -> Found:
        api = read.api
        objects: list[PackedObject] = []
        is_listed = False
        for file in self._files_that_may_hold(read):
            parsed = self._store.parsed(file)
            objects += (packed for packed in parsed.objects if packed.is_of(api))
            is_listed = is_listed or (api.group, api.kind) in parsed.listed
        if not objects:
            return self._none(read, is_listed)
        namespaces = {packed.namespace for packed in objects if packed.namespace}
        if namespaces and read.namespace and read.namespace not in namespaces:
            raise NotCollected(f"The gather has no file with {read}.")
        if namespaces and not read.namespace:
            place = counted(len(namespaces), "namespace")
            return Found(objects, f"The gather has {api} from {place}, and does not show whether there are more.")
        return Found(objects, None if is_listed else f"The gather has single {api}, and no list of them all.")

    def all_objects(self) -> Iterator[PackedObject]:
        for file in self._files:
            if self._kinds_named[file.name] != set():
                yield from self._store.parsed(file).objects

    def holds_objects(self) -> bool:
        """Raises DamagedFile when it has none that can be read, and a file that may have been meant to."""
        damage = None
        for file in sorted(self._files, key=lambda file: file.size):
            try:
                if self._kinds_named[file.name] != set():
                    parsed = self._store.parsed(file)
                    if parsed.objects or parsed.has_list:
                        return True
            except DamagedFile as error:
                damage = damage or error
        if damage:
            raise damage
        return False

    def _none(self, read: Read, is_listed: bool) -> Found:
        if is_listed:
            return Found([])
        # When `oc get` finds nothing, it writes a List that names no kind. Only the file's name can tell.
        for file in self._files:
            if _is_named_after(file, read):
                parsed = self._store.parsed(file)
                if parsed.has_list and not parsed.objects and not parsed.listed:
                    return Found([])
        raise NotCollected(f"The gather has no file with {read.api}.")

    def _files_that_may_hold(self, read: Read) -> Iterator[GatherFile]:
        kind = read.api.kind
        for file in self._files:
            kinds = self._kinds_named[file.name]
            if kinds is None or kind in kinds or f"{kind}List" in kinds or _is_named_after(file, read):
                yield file

    @cached_property
    def _kinds_named(self) -> dict[str, set[str] | None]:
        """Every kind that each file names, found without parsing it. None stands for a file that cannot be read."""
        named: dict[str, set[str] | None] = {}
        for file in self._files:
            try:
                named[file.name] = set(_KIND.findall(file.text()))
            except Unreadable:
                named[file.name] = None
        return named


def _is_named_after(file: GatherFile, read: Read) -> bool:
    stem = posixpath.splitext(posixpath.basename(file.name))[0].lower()
    plural = likely_plural(read.api)
    return stem in (plural, f"{plural}.{read.api.group}")
