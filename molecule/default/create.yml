---
- name: Start the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start a cluster with the bug reports' Machines and pods
      ansible.builtin.import_role:
        name: fleetward.openshift.lab
        tasks_from: create
      vars:
        lab_clusters:
          - name: prod-gcp
            objects: "{{ lookup('ansible.builtin.pipe', ansible_playbook_python | quote ~ ' -m lab objects --cluster prod-gcp') | from_json }}"
