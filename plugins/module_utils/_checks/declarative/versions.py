"""Versions such as 4.18, 4.18.7-rc.1 and v1.31.2+a1b2c3."""

from __future__ import annotations

import re

Version = tuple[int, ...]

_VERSION = re.compile(r"v?([0-9]{1,18}(?:\.[0-9]{1,18})*)(?:[-+].*)?")


def parse_version(text: str) -> Version | None:
    """The numbers, without what follows a dash or a plus."""
    match = _VERSION.fullmatch(text.strip())
    return tuple(map(int, match[1].split("."))) if match else None


def compare_versions(first: Version, second: Version) -> int:
    """-1, 0 or 1. Only the numbers that both have are compared, so 4.18 stands for every 4.18.z."""
    for left, right in zip(first, second, strict=False):
        if left != right:
            return -1 if left < right else 1
    return 0
