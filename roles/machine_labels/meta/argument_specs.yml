---
argument_specs:
  main:
    short_description: Find Machines that lack their type, region or zone label
    description: Runs M(fleetward.openshift.machine_label_info), and registers C(machine_labels_result).
    options: &policy
      machine_labels_overwrite:
        description: Also change a label that exists with another value.
        type: bool
        default: false
      machine_labels_mappings:
        description: Further label keys, each with a JMESPath expression on the Machine.
        type: dict
        default: {}
      machine_labels_select:
        description: A JMESPath predicate. A Machine that it does not match is reported and not changed.
        type: raw
      machine_labels_label_selectors:
        description: Read only the Machines that match all of these label selectors.
        type: list
        elements: str
        default: []

  remediate:
    short_description: Fill in the type, region and zone labels of Machines
    description: Runs M(fleetward.openshift.machine_label), and registers C(machine_labels_result).
    options:
      <<: *policy
      machine_labels_max_changes:
        description: With more objects than this to change, write nothing and fail. The default is C(fleetward_max_changes), or else 500.
        type: int
      machine_labels_approved:
        description: Change only what is also in this plan, such as an audit's C(fleet.json). The default is C(fleetward_approved).
        type: raw
      machine_labels_approved_max_age:
        description: Refuse an older plan. The default is C(fleetward_approved_max_age), or else 24h.
        type: raw
      machine_labels_backup_dir:
        description: Where backups go. The default is C(backup) in C(fleetward_report_dir), or else in C(fleetward-reports).
        type: str
