---
# A playbook that is imported after another must not report the other's work. run_once sets these on every host.
- name: Forget earlier runs # noqa: run-once[task]
  ansible.builtin.set_fact:
    __fleetward_read: &not_run {skipped: true}
    bootstrap_journal_result: *not_run
    __fleetward_undo: *not_run
    __fleetward_plan: {}
    __fleetward_wave: {}
    __fleetward_error: ""
  run_once: true

- name: Offer each check's result under the name of its role # noqa: run-once[task]
  ansible.builtin.include_vars: vars/role_results.yml
  run_once: true

- name: Forget the results of earlier plays
  ansible.builtin.import_tasks: role_results.yml
