---
- name: Label Machines
  tags: machine_labels
  connection: local
  module_defaults:
    group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
  fleetward.openshift.machine_label:
    overwrite: "{{ machine_labels_overwrite }}"
    mappings: "{{ machine_labels_mappings }}"
    select: "{{ machine_labels_select }}"
    label_selectors: "{{ machine_labels_label_selectors }}"
    max_changes: "{{ machine_labels_max_changes }}"
    approved: "{{ machine_labels_approved }}"
    approved_max_age: "{{ machine_labels_approved_max_age }}"
    backup_dir: "{{ machine_labels_backup_dir }}"
    frozen: "{{ fleetward_frozen if query('varnames', '^fleetward_frozen$') else false }}"
  register: machine_labels_result
