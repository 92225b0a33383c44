---
- name: Remediate the fleet
  ansible.builtin.import_playbook: fleetward.openshift.remediate
