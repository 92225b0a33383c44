---
- name: Find the clusters in fleetward_kubeconfigs
  ansible.builtin.import_playbook: _add_kubeconfigs.yml

# No cluster is contacted. The inventory only says which clusters the slices should have covered.
- name: Merge the slices' reports
  hosts: all:localhost
  gather_facts: false
  strategy: linear
  tags: always
  tasks:
    - name: Write the reports
      ansible.builtin.import_role:
        name: fleetward.openshift.fleet_report
        rolespec_validate: false
      vars:
        fleet_report_merge: true
        fleet_report_fail_on: "{{ fleetward_fail_on | default(none) }}"
