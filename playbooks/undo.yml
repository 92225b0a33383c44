---
- name: Require a cluster
  ansible.builtin.import_playbook: _require_clusters.yml

- name: Undo a remediation
  hosts: openshift_clusters
  gather_facts: false
  ignore_unreachable: true
  tasks:
    - name: Require the folder to undo from # noqa: run-once[task]
      tags: always
      ansible.builtin.fail:
        msg: Set fleetward_undo_from to a remediation's report folder.
      when: fleetward_undo_from is not defined
      run_once: true

    - name: Identify the cluster
      ansible.builtin.import_tasks: tasks/health.yml

    - name: Read the guards
      ansible.builtin.import_tasks: tasks/guards.yml

    - name: Open the report folder, and share freezes among the hosts of one cluster # noqa: run-once[task]
      tags: always
      fleetward.openshift._rollout:
        step: prepare_undo
      run_once: true
      register: __fleetward_prepared

    - name: Put labels back, and keep a failed cluster for the report
      tags: machine_labels
      when: __fleetward_error | length == 0
      block:
        - name: Put labels back
          connection: local
          module_defaults:
            group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
          fleetward.openshift.backup_restore:
            src: "{{ fleetward_undo_from }}"
            backup_dir: "{{ __fleetward_prepared.report_dir }}/backup"
            max_changes: "{{ __fleetward_guards.limits.fleetward | default(0) }}"
            frozen: "{{ __fleetward_prepared.frozen[inventory_hostname] }}"
          register: __fleetward_undo
      rescue:
        - name: Note the failure
          ansible.builtin.import_tasks: tasks/note_failure.yml

    - name: Write the reports
      tags: always
      ansible.builtin.import_role:
        name: fleetward.openshift.fleet_report
        rolespec_validate: false
      vars:
        fleet_report_run: undo
        fleet_report_dir: "{{ __fleetward_prepared.report_dir }}"
        fleet_report_fail_on: "{{ fleetward_fail_on | default('incomplete') }}"
