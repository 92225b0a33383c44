---
- name: Merge the reports of the slices
  ansible.builtin.import_playbook: fleetward.openshift.merge_reports
