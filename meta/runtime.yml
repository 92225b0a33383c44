---
requires_ansible: ">=2.16.0"

action_groups:
  cluster:
    - backup_restore
    - check_fix
    - check_info
    - cluster_info
    - crd_field_info
    - installer_pod_info
    - installer_pod_prune
    - machine_label
    - machine_label_info
