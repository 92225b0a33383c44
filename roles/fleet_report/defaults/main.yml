---
fleet_report_dir: "{{ fleetward_report_dir | default(none) }}"
fleet_report_fail_on: "{{ fleetward_fail_on | default('error') }}"
fleet_report_run: audit
fleet_report_previous: "{{ fleetward_previous_report | default(none) }}"
