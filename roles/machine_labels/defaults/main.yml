---
machine_labels_overwrite: false
machine_labels_mappings: {}
machine_labels_select: null
machine_labels_label_selectors: []

machine_labels_max_changes: 500
# Not the default filter, which would take a misspelt variable inside fleetward_approved for no approval at all.
machine_labels_approved: "{{ fleetward_approved if query('varnames', '^fleetward_approved$') else none }}"
machine_labels_approved_max_age: "{{ fleetward_approved_max_age | default('24h') }}"
machine_labels_backup_dir: "{{ fleetward_report_dir | default('fleetward-reports', true) }}/backup"
