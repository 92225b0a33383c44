"""The order of severities in junit.xml."""

from __future__ import annotations

from ...module_utils._model.findings import Severity
from .words import described as described

SEVERITY_ORDER = (Severity.UNKNOWN, Severity.ERROR, Severity.WARNING, Severity.INFO)
