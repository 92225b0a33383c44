"""The folder that a run writes its reports and backups to."""

from __future__ import annotations

import itertools
import os
from datetime import UTC, datetime

from ..module_utils._errors import InputError


def report_folder(configured: str | None) -> str:
    """Create the configured folder, or else a new one under fleetward-reports/, and return its absolute path."""
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    # ansible-runner sends back its data folder, so backups made there survive even a job that is killed.
    default = os.path.join(os.environ.get("AWX_ISOLATED_DATA_DIR", ""), "fleetward-reports", stamp)
    path = os.path.abspath(os.path.expanduser(configured or default))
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


def folder_with_backups(configured: str | None, *, check_mode: bool) -> str:
    """The folder of a run that writes. Its backups need it before there is a report."""
    folder = report_folder(configured)
    try:
        if not check_mode:
            os.makedirs(os.path.join(folder, "backup"), mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"The backup folder in {folder} cannot be created: {error.strerror}.") from None
    return folder
