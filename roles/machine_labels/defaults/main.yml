---
machine_labels_overwrite: false
machine_labels_mappings: {}
machine_labels_select: null
machine_labels_label_selectors: []

# Null takes the variable that all roles share; see the README.
machine_labels_max_changes: null
machine_labels_approved: null
machine_labels_approved_max_age: null
machine_labels_backup_dir: null
