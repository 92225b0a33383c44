---
- name: Check the check files and ids, before any cluster is contacted # noqa: run-once[task]
  tags: always
  fleetward.openshift._prepare_checks:
  run_once: true
  register: __fleetward_checks

- name: Look for misspelt and misplaced variables # noqa: run-once[task]
  tags: always
  fleetward.openshift._review_variables:
    to_write: "{{ __fleetward_to_remediate | default(false) }}"
  run_once: true
  register: __fleetward_review

- name: Run the checks, and keep a failed cluster for the report
  block:
    # It always runs, and works out for itself which checks the tags choose.
    - name: Run the checks
      tags: always
      connection: local
      fleetward.openshift._read_cluster:
      register: __fleetward_read
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml

# Even a task that is skipped costs time for every cluster.
- name: Finish here unless there are roles of the user's to run
  tags: always
  ansible.builtin.meta: end_play
  when: not __fleetward_checks.has_roles

- name: Run the user's roles
  ansible.builtin.import_role:
    name: fleetward.openshift.checks
    tasks_from: _roles
    rolespec_validate: false
  vars:
    __checks_roles: "{{ __fleetward_read.roles | default([]) }}"
