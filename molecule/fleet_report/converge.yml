---
- name: Converge
  hosts: openshift_clusters
  gather_facts: false
  roles:
    - fleetward.openshift.machine_labels
    - fleetward.openshift.fleet_report
