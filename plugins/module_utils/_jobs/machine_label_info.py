"""machine_label_info: decide on each Machine's labels."""

from __future__ import annotations

from .._checks.machine_labels.check import MACHINE_LABELS
from ._fronts import reading_job

JOB = reading_job(MACHINE_LABELS)
