"""Kubernetes versions, and the ones at which the handling of custom resources changed."""

from __future__ import annotations

import re

Release = tuple[int, int, int]

FIRST_WITH_CRDS = (1, 7, 0)
DRY_RUNS = (1, 13, 0)
PRUNES = (1, 15, 0)
PUBLISHES_OPEN_SCHEMAS = (1, 15, 4)
CHECKS_LIST_KEYS = (1, 18, 0)
DROPS_NULLS = (1, 20, 0)
RUNS_CEL = (1, 25, 0)
CHECKS_NAME_FORMATS = (1, 35, 0)
NEWEST = (1, 999, 0)

_VERSION = re.compile(r"[vV]?1\.(\d{1,3})(?:\.(\d{1,3}))?(?:[-+].*)?")
_OPENSHIFT_VERSION = re.compile(r"[vV]?([45])\.(\d{1,2})(?:\.\d{1,3}(?:[-+].*)?)?")


def parse_release(text: str) -> Release | None:
    """The release in `1.14`, `v1.25.3` or `v1.14.6+8fc50dea9`, or None when that is no Kubernetes with CRDs."""
    match = _VERSION.fullmatch(text.strip())
    release = (1, int(match[1]), int(match[2] or 0)) if match else None
    return release if release and release >= FIRST_WITH_CRDS else None


def release_of_openshift(version: str) -> Release | None:
    """The Kubernetes of an OpenShift version such as `4.19` or `4.18.7`, or None when that is no such version."""
    match = _OPENSHIFT_VERSION.fullmatch(version.strip())
    if not match:
        return None
    minor = int(match[2])
    if match[1] == "5":
        return 1, minor + 36, 0
    # OpenShift skipped Kubernetes 1.15, between 4.2 and 4.3.
    return 1, minor + (13 if minor >= 3 else 12), 0
