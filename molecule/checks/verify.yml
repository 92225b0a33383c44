---
- name: Verify
  hosts: openshift_clusters
  gather_facts: false
  vars:
    fleetward_checks: [machine_labels, installer_pods]
    fleetward_check_options: {installer_pods: {keep_revisions: 1}}
  tasks:
    - name: Run the checks
      ansible.builtin.import_role:
        name: fleetward.openshift.checks

    - name: Expect the labels to be there, and the pods to be still waiting for their fix
      ansible.builtin.assert:
        that:
          - checks_result.checks.machine_labels.details.machines | map(attribute='missing') == [{}] * 6
          - checks_result.actions | map(attribute='check') | unique == ['installer_pods']
