---
- name: Audit the fleet
  ansible.builtin.import_playbook: fleetward.openshift.audit
