---
- name: Converge
  hosts: openshift_clusters
  gather_facts: false
  vars:
    fleetward_checks: [machine_labels, installer_pods]
    fleetward_check_options: {installer_pods: {keep_revisions: 1}}
    fleetward_fixes: [machine_labels]
  tasks:
    - name: Make the one fix that is named
      ansible.builtin.import_role:
        name: fleetward.openshift.checks
        tasks_from: remediate
