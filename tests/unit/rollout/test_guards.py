import re

import pytest

from ansible_collections.fleetward.openshift.plugins.module_utils._errors import InputError
from ansible_collections.fleetward.openshift.plugins.plugin_utils._config.guards import writer_options
from ansible_collections.fleetward.openshift.plugins.plugin_utils._config.variables import Variables
from support.ansible import ROOT


def guards(**variables):
    return writer_options(Variables(variables, lambda value: value), "installer_pods")


def test_a_roles_own_variable_outranks_the_shared_one():
    found = guards(fleetward_max_changes="7", fleetward_approved="a.json", installer_pods_approved="b.json")
    assert (found["max_changes"], found["approved"]) == (7, "b.json")
    assert guards(fleetward_max_changes=7, installer_pods_max_changes=0)["max_changes"] == 0


@pytest.mark.parametrize("name", ["fleetward_approval", "fleetward_max_change", "fleetward_Frozen", "fleetward_wave"])
def test_a_misspelt_guard_is_refused(name):
    with pytest.raises(InputError, match="did you mean"):
        guards(**{name: 1})


def test_no_documented_variable_is_taken_for_a_misspelling():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    names = set(re.findall(r"`(fleetward_[a-z_]+)[`:]", manual))
    assert len(names) > 20
    assert guards(**dict.fromkeys(names, 1))["max_changes"] == 1
