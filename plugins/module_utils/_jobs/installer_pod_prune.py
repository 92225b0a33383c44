"""installer_pod_prune: delete the pods that installer_pod_info finds to be leftovers."""

from __future__ import annotations

from .._checks.installer_pods.check import INSTALLER_PODS
from ._fronts import writing_job

JOB = writing_job(INSTALLER_PODS)
