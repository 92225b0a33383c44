---
argument_specs:
  main:
    short_description: Find leftover installer and revision-pruner pods
    description: Runs M(fleetward.openshift.installer_pod_info), and registers C(installer_pods_result).
    options: &policy
      installer_pods_keep_revisions:
        description: How many of the newest revisions keep their pods. The default is the operator's own limit.
        type: int
      installer_pods_keep_younger_than:
        description: Keep pods that finished within this time.
        type: raw
        default: 1h
      installer_pods_keep_failed:
        description: Keep every Failed pod.
        type: bool
        default: false
      installer_pods_namespaces:
        description: The static-pod namespaces to look in. The default is all four.
        type: list
        elements: str
      installer_pods_select:
        description: A JMESPath predicate. A leftover that it does not match is kept.
        type: raw

  remediate:
    short_description: Delete leftover installer and revision-pruner pods
    description: Runs M(fleetward.openshift.installer_pod_prune), and registers C(installer_pods_result).
    options:
      <<: *policy
      installer_pods_max_changes:
        description: With more objects than this to change, write nothing and fail. The default is C(fleetward_max_changes), or else 500.
        type: int
      installer_pods_approved:
        description: Change only what is also in this plan, such as an audit's C(fleet.json). The default is C(fleetward_approved).
        type: raw
      installer_pods_approved_max_age:
        description: Refuse an older plan. The default is C(fleetward_approved_max_age), or else 24h.
        type: raw
      installer_pods_backup_dir:
        description: Where backups go. The default is C(backup) in C(fleetward_report_dir), or else in C(fleetward-reports).
        type: str
