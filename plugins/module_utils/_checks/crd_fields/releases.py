"""Kubernetes versions, and the ones at which the handling of custom resources changed."""

from __future__ import annotations

import re

Release = tuple[int, int, int]

FIRST_WITH_CRDS = (1, 7, 0)
DRY_RUNS = (1, 13, 0)
PRUNES = (1, 15, 0)
PUBLISHES_OPEN_SCHEMAS = (1, 15, 4)
DROPS_NULLS = (1, 20, 0)
NEWEST = (1, 999, 0)

_VERSION = re.compile(r"[vV]?1\.(\d{1,3})(?:\.(\d{1,3}))?(?:[-+].*)?")


def parse_release(text: str) -> Release | None:
    """The release in `1.14`, `v1.25.3` or `v1.14.6+8fc50dea9`, or None when that is no Kubernetes with CRDs."""
    match = _VERSION.fullmatch(text.strip())
    release = (1, int(match[1]), int(match[2] or 0)) if match else None
    return release if release and release >= FIRST_WITH_CRDS else None
