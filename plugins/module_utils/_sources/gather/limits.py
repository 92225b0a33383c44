"""How much of the machine a gather may use. The largest real ones stay well below each limit."""

from __future__ import annotations

from ..._text.files import MIB

GIB = 1024 * MIB

MAX_ENTRIES = 1_000_000
"""Files and folders in one gather, logs included."""
MAX_NAME_BYTES = 128 * MIB
"""The paths of all of them together."""
MAX_FILE_BYTES = 512 * MIB
"""One file of objects."""
MAX_KEPT_BYTES = 8 * GIB
"""All of an archive's files of objects together. Those of a tar are kept in a temporary file."""
MAX_UNPACKED_BYTES = 256 * GIB
"""All that a compressed tar unpacks to, logs included."""
MAX_EXPANSION = 500
"""How many times its own size an archive may unpack to. Real logs reach about 30."""
FREE_EXPANSION_BYTES = 256 * MIB
"""An archive may unpack to this much, however small it is."""
MAX_DEPTH = 100
"""Levels of nesting in one document."""
MAX_VALUES = 2_000_000
"""Values in one object, with its YAML aliases expanded. etcd stores no object that has half as many."""
MAX_ALIAS_BYTES = 16 * MIB
"""What the YAML aliases of one file expand to. `oc` itself writes none."""


def size_in_words(size: int) -> str:
    return f"{size // GIB} GiB" if size >= GIB else f"{size // MIB} MiB"
