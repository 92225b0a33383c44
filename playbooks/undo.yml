---
- name: Require a cluster
  ansible.builtin.import_playbook: _require_clusters.yml

- name: Undo a remediation
  hosts: openshift_clusters
  gather_facts: false
  strategy: linear
  ignore_unreachable: true
  tasks:
    - name: Require the folder to undo from # noqa: run-once[task]
      tags: always
      ansible.builtin.fail:
        msg: Set fleetward_undo_from to a remediation's report folder.
      when: fleetward_undo_from is not defined
      run_once: true

    - name: Look for misspelt and misplaced variables # noqa: run-once[task]
      tags: always
      fleetward.openshift._review_variables:
        to_write: true
      run_once: true
      register: __fleetward_review

    - name: Identify the cluster, and keep a failed one for the report
      tags: always
      block:
        - name: Identify the cluster
          connection: local
          fleetward.openshift._identify_cluster:
          register: __fleetward_identified
      rescue:
        - name: Note the failure
          ansible.builtin.import_tasks: tasks/note_failure.yml

    - name: Open the report folder, and apply the guards of every host of each cluster # noqa: run-once[task]
      tags: always
      fleetward.openshift._prepare_undo:
      run_once: true
      register: __fleetward_prepared

    - name: Take the changes back, and keep a failed cluster for the report
      when: __fleetward_error | length == 0
      block:
        # It always runs, and works out for itself which checks the tags choose.
        - name: Take the changes back
          tags: always
          connection: local
          fleetward.openshift._undo_cluster:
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
