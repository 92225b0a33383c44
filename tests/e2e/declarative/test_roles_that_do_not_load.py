"""Ansible drops a host whose include has failed, and ends a run that has no hosts left with exit status 0."""


def test_a_role_that_cannot_be_loaded_on_any_cluster_is_reported(playbooks):
    roles = {
        "failing": {"fail": {"msg": "The role broke."}},
        "torn": {"include_tasks": "absent.yml"},
        "sound": {"set_fact": {"sound_result": {"findings": [{"severity": "error", "message": "It ran."}]}}},
    }
    for name, task in roles.items():
        (playbooks.folder / "roles" / name / "tasks").mkdir(parents=True)
        playbooks.write(f"roles/{name}/tasks/main.yml", [task])
    (playbooks.folder / "gather").mkdir()
    playbooks.write("gather/objects.yaml", {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}})
    run = playbooks.run(
        "audit",
        {"a": {"fleetward_gather": playbooks.folder / "gather"}},
        env={"ANSIBLE_ROLES_PATH": playbooks.folder / "roles"},
        fleetward_checks=[],
        fleetward_check_roles=["failing", "torn", "sound"],
    )
    messages = {finding["check"]: finding["message"] for finding in run.report["clusters"]["a"]["findings"]}
    assert run.status == 2
    assert ("The role broke" in messages["failing"], messages["sound"]) == (True, "It ran.")
    assert "could not load" in messages["torn"]
