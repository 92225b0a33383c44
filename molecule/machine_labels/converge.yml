---
- name: Converge
  hosts: openshift_clusters
  gather_facts: false
  tasks:
    - name: Check the labels
      ansible.builtin.import_role:
        name: fleetward.openshift.machine_labels

    - name: Fill them in
      ansible.builtin.import_role:
        name: fleetward.openshift.machine_labels
        tasks_from: remediate
