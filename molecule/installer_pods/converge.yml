---
- name: Converge
  hosts: openshift_clusters
  gather_facts: false
  vars:
    installer_pods_keep_revisions: 1
  tasks:
    - name: Check the pods
      ansible.builtin.import_role:
        name: fleetward.openshift.installer_pods

    - name: Prune them
      ansible.builtin.import_role:
        name: fleetward.openshift.installer_pods
        tasks_from: remediate
