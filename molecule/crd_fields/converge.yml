---
- name: Converge
  hosts: openshift_clusters
  gather_facts: false
  roles:
    - fleetward.openshift.crd_fields
