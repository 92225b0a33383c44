"""Keeps the collection's compiled code from run to run. Ansible's own loader compiles every file anew each time.

The code is kept under ANSIBLE_HOME, from which Ansible loads plugins too, and never in the collection's folder, which
`ansible-galaxy collection verify` would then call modified. An entry is used only if its source is exactly the same.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType

from ansible import constants
from jinja2 import Environment, FileSystemBytecodeCache
from jinja2.bccache import Bucket

_PLUGINS = __name__.removesuffix("plugin_utils._bytecode")
_PRIVATE_PACKAGES = (f"{_PLUGINS}module_utils.", f"{_PLUGINS}plugin_utils.")


class BytecodeCache(FileSystemBytecodeCache):
    """Jinja's cache holds any Python code. `compiler` stands for all but the source that the code depends on."""

    def __init__(self, compiler: str) -> None:
        super().__init__(os.path.join(constants.ANSIBLE_HOME, "fleetward", sys.implementation.cache_tag), "%s")
        self._compiler = compiler

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        """Each file has one entry, wherever the collection is installed, so the cache does not grow."""
        return super().get_cache_key(name)

    def get_bucket(self, environment: Environment, name: str, filename: str | None, source: str) -> Bucket:
        return super().get_bucket(environment, name, filename, f"{self._compiler}\n{filename}\n{source}")

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        """A home that is full or read-only only makes the next run slower."""
        with contextlib.suppress(OSError):
            os.makedirs(self.directory, mode=0o700, exist_ok=True)
            super().dump_bytecode(bucket)


class _Loader(SourceFileLoader):
    cache = BytecodeCache(f"{sys.version} -O{sys.flags.optimize}")
    unused_environment = Environment()

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        bucket = self.cache.get_bucket(self.unused_environment, fullname, self.path, source.decode())
        if bucket.code is None:
            bucket.code = self.source_to_code(source, self.path)
            self.cache.set_bucket(bucket)
        return bucket.code


class _Finder:
    """Takes the files of our private packages. Their folders, and all else, are left to Ansible's finder."""

    def find_spec(self, name: str, folders: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not folders or not name.startswith(_PRIVATE_PACKAGES):
            return None
        path = os.path.join(folders[0], f"{name.rpartition('.')[2]}.py")
        return spec_from_file_location(name, path, loader=_Loader(name, path)) if os.path.isfile(path) else None


def use_for_imports() -> None:
    sys.meta_path.insert(0, _Finder())
