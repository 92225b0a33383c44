---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the clusters of lab_clusters
      ansible.builtin.import_role:
        name: fleetward.openshift.lab
        tasks_from: destroy
