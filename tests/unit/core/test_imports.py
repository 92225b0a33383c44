"""What Ansible has not imported before it forks is imported in each worker, so the order is part of the design."""

import subprocess
import sys

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._checks import catalogue
from support.ansible import ROOT

PLUGINS = "ansible_collections.fleetward.openshift.plugins"


def checks_imported_by(module, then=""):
    """The ids of the checks that a new process has once it has imported `module`."""
    script = f"import sys, {PLUGINS}.{module} as module; {then}\nprint(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT / ".collections", capture_output=True, text=True)
    assert not done.returncode, done.stderr
    imported = done.stdout.split()
    files = {check: place.rpartition(".")[0] for check, place in catalogue._PLACES.items()}
    return {check for check, file in files.items() if f"{PLUGINS}.module_utils._checks.{file}" in imported}


def test_each_line_of_the_catalogue_leads_to_the_check_of_that_id():
    assert [check.id for check in catalogue.BUILT_IN.values()] == list(catalogue.BUILT_IN)
    assert [check for check in catalogue.BUILT_IN.values() if check.variables] == list(catalogue.CHECKS_WITH_A_ROLE)


def test_every_check_has_a_static_import_for_ansible_to_pack():
    assert checks_imported_by("module_utils._checks.catalogue", "module.import_all()") == set(catalogue.BUILT_IN)


@pytest.mark.parametrize(
    ("action", "checks"),
    [
        ("machine_label", ["machine_labels"]),
        ("_read_cluster", catalogue.DEFAULT_CHECKS),
        ("_check_cluster", catalogue.BUILT_IN),
    ],
)
def test_an_action_imports_only_the_checks_that_it_may_run(action, checks):
    assert checks_imported_by(f"action.{action}") == set(checks)


def test_only_a_long_run_reads_the_systems_authorities_before_it_forks():
    script = f"""
import os, {PLUGINS}.action.cluster_info
from {PLUGINS}.module_utils._api.tls import _context_trusting
for _ in range(12):
    os.waitpid(os.fork() or os._exit(0), 0)
    print(_context_trusting.cache_info().misses, end="")
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT / ".collections", capture_output=True, text=True)
    assert done.stdout == "0" * 9 + "1" * 3, done.stderr
