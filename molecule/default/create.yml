---
- name: Start the lab
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start a cluster with the bug reports' Machines and pods
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab, up, --dir, "{{ lab_dir }}", --cluster, prod-gcp]
      changed_when: true
