---
- name: Require a cluster
  ansible.builtin.import_playbook: _require_clusters.yml

- name: Undo a remediation
  hosts: openshift_clusters
  gather_facts: false
  ignore_unreachable: true
  tasks:
    - name: Require the folder to undo from # noqa: run-once[task]
      ansible.builtin.fail:
        msg: Set fleetward_undo_from to a remediation's report folder.
      when: fleetward_undo_from is not defined
      run_once: true

    - name: Open the report folder # noqa: run-once[task]
      fleetward.openshift._rollout:
        step: open
      run_once: true
      register: __fleetward_folder

    - name: Put labels back, and keep a failed cluster for the report
      block:
        - name: Put labels back
          connection: local
          module_defaults:
            group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
          fleetward.openshift.backup_restore:
            src: "{{ fleetward_undo_from }}"
            backup_dir: "{{ __fleetward_folder.report_dir }}/backup"
            max_changes: "{{ fleetward_max_changes | default(500) }}"
            frozen: "{{ fleetward_frozen if query('varnames', '^fleetward_frozen$') else false }}"
          register: __fleetward_undo
      rescue:
        - name: Note the failure
          ansible.builtin.import_tasks: tasks/note_failure.yml

    - name: Write the reports
      ansible.builtin.import_role:
        name: fleetward.openshift.fleet_report
        rolespec_validate: false
      vars:
        fleet_report_run: undo
        fleet_report_dir: "{{ __fleetward_folder.report_dir }}"
        fleet_report_fail_on: "{{ fleetward_fail_on | default('incomplete') }}"
