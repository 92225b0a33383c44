---
- name: Stop the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop every cluster
      ansible.builtin.import_role:
        name: fleetward.openshift.lab
        tasks_from: destroy
