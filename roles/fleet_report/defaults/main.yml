---
fleet_report_dir: "{{ fleetward_report_dir | default(none) }}"
fleet_report_fail_on: "{{ fleetward_fail_on | default('error') }}"
fleet_report_run: audit
fleet_report_previous: "{{ fleetward_previous_report | default(none) }}"
fleet_report_merge: false
fleet_report_merge_from: "{{ fleetward_merge_from | default([]) }}"
fleet_report_full_stats: "{{ fleetward_full_stats | default(false) }}"
fleet_report_only_new: "{{ fleetward_fail_only_on_new | default(false) }}"
fleet_report_forget: "{{ fleetward_forget | default([]) }}"
