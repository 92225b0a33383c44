---
# A playbook that is imported after another must not report the other's work. run_once sets these on every host.
- name: Forget earlier runs # noqa: run-once[task]
  ansible.builtin.set_fact:
    crd_fields_result: &not_run {skipped: true}
    machine_labels_result: *not_run
    installer_pods_result: *not_run
    bootstrap_journal_result: *not_run
    __fleetward_health: *not_run
    __fleetward_undo: *not_run
    __fleetward_plan: {}
    __fleetward_wave: {}
    __fleetward_error: ""
  run_once: true
