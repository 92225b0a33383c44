---
installer_pods_keep_revisions: null
installer_pods_keep_younger_than: 1h
installer_pods_keep_failed: false
installer_pods_namespaces: null
installer_pods_select: null

# Null takes the variable that all roles share; see the README.
installer_pods_max_changes: null
installer_pods_approved: null
installer_pods_approved_max_age: null
installer_pods_backup_dir: null
