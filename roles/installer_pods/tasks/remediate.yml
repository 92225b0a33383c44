---
- name: Prune installer pods
  tags: installer_pods
  connection: local
  module_defaults:
    group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
  fleetward.openshift.installer_pod_prune:
    keep_revisions: "{{ installer_pods_keep_revisions }}"
    keep_younger_than: "{{ installer_pods_keep_younger_than }}"
    keep_failed: "{{ installer_pods_keep_failed }}"
    namespaces: "{{ installer_pods_namespaces }}"
    select: "{{ installer_pods_select }}"
    max_changes: "{{ installer_pods_max_changes }}"
    approved: "{{ installer_pods_approved }}"
    approved_max_age: "{{ installer_pods_approved_max_age }}"
    backup_dir: "{{ installer_pods_backup_dir }}"
    frozen: "{{ fleetward_frozen if query('varnames', '^fleetward_frozen$') else false }}"
  register: installer_pods_result
