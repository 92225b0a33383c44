"""machine_label: add the labels that machine_label_info finds missing."""

from __future__ import annotations

from .._checks.machine_labels.check import MACHINE_LABELS
from ._fronts import writing_job

JOB = writing_job(MACHINE_LABELS)
