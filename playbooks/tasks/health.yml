---
- name: Read the operators' health, and keep a failed cluster for the report
  tags: always
  block:
    - name: Read the operators' health
      connection: local
      module_defaults:
        group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
      fleetward.openshift.cluster_info:
        health: true
      register: __fleetward_health
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml
