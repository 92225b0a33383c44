---
- name: Converge
  hosts: openshift_clusters
  gather_facts: false
  tasks:
    - name: Make the fixes of fleetward_fixes
      ansible.builtin.import_role:
        name: fleetward.openshift.checks
        tasks_from: remediate
