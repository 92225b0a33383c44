---
# Example alerts on fleet.prom, for an audit that runs once a week.
# docs/reference/reports.md says how to collect the file.
groups:
  - name: fleetward
    rules:
      - alert: FleetwardReportStale
        expr: time() - fleetward_report_timestamp_seconds > 8 * 24 * 3600
        labels: {severity: warning}
        annotations:
          summary: The fleet has not been audited for more than eight days.

      - alert: FleetwardReportMissing
        expr: absent(fleetward_report_timestamp_seconds)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Prometheus has no fleet report.

      - alert: FleetwardClusterErrors
        expr: sum by (cluster, check) (fleetward_findings{severity="error"}) > 0
        labels: {severity: critical}
        annotations:
          summary: The check {{ $labels.check }} found errors on {{ $labels.cluster }}.

      # A check that gave no answer has no series of errors, so the alert above ends. These two take over.
      - alert: FleetwardClusterNotChecked
        expr: >-
          max by (cluster) (fleetward_cluster_status{status=~"incomplete|not_run"}) == 1
          or max by (cluster) (fleetward_cluster_absent) == 1
        labels: {severity: warning}
        annotations:
          summary: The last audit could not check all of {{ $labels.cluster }}.

      - alert: FleetwardErrorsNotCheckedAgain
        expr: sum by (cluster, check) (fleetward_unchecked_findings{severity="error"}) > 0
        labels: {severity: critical}
        annotations:
          summary: Earlier errors of {{ $labels.check }} on {{ $labels.cluster }} have not been checked again.

      - alert: FleetwardUpgradeBlocked
        expr: max by (cluster, target_version) (fleetward_upgrade_status{status="blocked"}) == 1
        labels: {severity: info}
        annotations:
          summary: The update of {{ $labels.cluster }} to {{ $labels.target_version }} is blocked.

      # It goes on firing once the waiver has expired, until the next audit reports the findings themselves.
      - alert: FleetwardWaiverExpiresSoon
        expr: >-
          max by (waiver, check, reason) (fleetward_waiver_expiry_timestamp_seconds{state=~"used|not_checked"})
          - time() < 14 * 24 * 3600
        labels: {severity: info}
        annotations:
          summary: "A waiver of {{ $labels.check }} ends within two weeks: {{ $labels.reason }}"

      - alert: FleetwardWaiversToRemove
        expr: sum by (state) (fleetward_waivers{state=~"expired|unused"}) > 0
        labels: {severity: info}
        annotations:
          summary: Some waivers are {{ $labels.state }}. Renew them or remove them.
