---
installer_pods_keep_revisions: null
installer_pods_keep_younger_than: 1h
installer_pods_keep_failed: false
installer_pods_namespaces: null
installer_pods_select: null

installer_pods_max_changes: 500
# Not the default filter, which would take a misspelt variable inside fleetward_approved for no approval at all.
installer_pods_approved: "{{ fleetward_approved if query('varnames', '^fleetward_approved$') else none }}"
installer_pods_approved_max_age: "{{ fleetward_approved_max_age | default('24h') }}"
installer_pods_backup_dir: "{{ fleetward_report_dir | default('fleetward-reports', true) }}/backup"
