"""The folder that a run writes its reports and backups to."""

from __future__ import annotations

import itertools
import os
from datetime import UTC, datetime

from ..module_utils._errors import InputError


def report_folder(configured: str | None) -> str:
    """Create the configured folder, or else a new one under fleetward-reports/, and return its absolute path."""
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    path = os.path.abspath(os.path.expanduser(configured or f"fleetward-reports/{stamp}"))
    for number in itertools.count(1):
        folder = path if number == 1 else f"{path}-{number}"
        try:
            os.makedirs(folder, exist_ok=bool(configured))
        except OSError as error:
            if configured or not os.path.lexists(folder):
                raise InputError(f"The report folder {folder} cannot be created: {error.strerror}.") from None
        else:
            break
    return folder
