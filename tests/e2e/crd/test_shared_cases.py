"""Small cases of what real repositories hold, against OpenShift's and RHACM's own CRDs."""

import pytest

from support.ansible import run_job
from support.external import external

# The codes of the findings that are more than info.
CASES = {
    "acm-template-warning": [],
    "built-in-kinds": ["not_served"],
    "cel-rule-offline": ["invalid"],
    "kustomize-patch": [],
    "nested-objects": ["pruned"],
    "non-manifest-files": [],
    "opaque-payload": ["unknown_setting"],
    "schema-keyword-offline": ["invalid", "invalid"],
    "status-as-error": [],
    "tool-config-as-missing-crd": [],
    "verify-gives-no-reason": ["invalid", "invalid"],
    "verify-new-namespace": [],
}


@pytest.mark.parametrize("case", CASES)
def test_with_no_server(case):
    result = run_job(
        "crd_field_info", crd_files=external("manifests/crds"), manifests=external(f"manifests/{case}/input")
    )

    assert [finding["code"] for finding in result["findings"] if finding["severity"] != "info"] == CASES[case]
