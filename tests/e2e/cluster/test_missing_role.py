"""A check role that Ansible cannot find."""

import pytest


@pytest.mark.compat
def test_a_role_that_no_host_can_find_is_unknown_in_the_report(playbooks):
    run = playbooks.run("audit", {"a": {}}, fleetward_checks=[], fleetward_check_roles=["absent", "no.such.role"])
    findings = run.report["clusters"]["a"]["findings"]
    assert [(each["check"], each["severity"]) for each in findings] == [("absent", "unknown"), ("role", "unknown")]
    assert "cannot find the role absent" in findings[0]["message"]
