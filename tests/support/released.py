"""What the tests of released behaviour share: plays as a user would write them, and ways to see what they did."""

import base64
import json
import re

from lab import objects, openshift
from lab.openshift import MACHINES, pods_path

ROLES = ("crd_fields", "machine_labels", "installer_pods")


def ours(name, **keywords):
    return {"import_playbook": f"fleetward.openshift.{name}", **keywords}


def play(*tasks, **keywords):
    """A user's own play. It runs whichever tags are chosen."""
    return {"hosts": "openshift_clusters", "gather_facts": False, "tags": "always", "tasks": list(tasks), **keywords}


def show(label, expression):
    """A task that prints the value of a Jinja expression, for `shown` to read back."""
    return {"debug": {"msg": f"SHOWN:{label}:{{{{ ({expression}) | to_json | b64encode }}}}:END"}}


def shown(run, label):
    found = re.search(rf"SHOWN:{re.escape(label)}:(\S+):END", run.output)
    assert found, run.output
    return json.loads(base64.b64decode(found[1]))


def show_results(label):
    """A later play that reads each role's result in the ways that users do."""
    tasks = []
    for role in ROLES:
        name = f"{role}_result"
        ways = f"[{name}, hostvars[inventory_hostname].{name}, {name} is skipped, {name} is failed]"
        tasks.append(show(f"{label}.{role}", ways))
    return play(*tasks)


def shown_results(run, label):
    """The results of the roles that ran. Every other role's result must be `skipped`."""
    results = {}
    for role in ROLES:
        direct, through_hostvars, skipped, failed = shown(run, f"{label}.{role}")
        assert direct == through_hostvars
        assert not failed, direct
        if not skipped:
            results[role] = direct
    return results


def add_one_fault_of_each_kind(cluster):
    """One Machine without its labels, and one installer pod too many."""
    cluster.api.create(objects.gcp_machine("m"))
    openshift.add_revisions(cluster, 6, nodes=["node"])


def machine_labels(cluster, name="m"):
    return cluster.api.get(f"{MACHINES}/{name}")["metadata"].get("labels", {})


def changes_made(cluster):
    """Which of the two faults of `add_one_fault_of_each_kind` are gone, by the name of the role that fixes each."""
    made = set()
    if machine_labels(cluster):
        made.add("machine_labels")
    if "installer-1-node" not in cluster.api.names(pods_path()):
        made.add("installer_pods")
    return made
