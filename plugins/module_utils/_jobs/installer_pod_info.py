"""installer_pod_info: decide on each installer and pruner pod."""

from __future__ import annotations

from .._checks.installer_pods.check import INSTALLER_PODS
from ._fronts import reading_job

JOB = reading_job(INSTALLER_PODS)
