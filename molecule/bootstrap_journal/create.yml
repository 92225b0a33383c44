---
- name: Create a journal
  hosts: localhost
  gather_facts: false
  vars:
    folder: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/journal"
  tasks:
    - name: Write a healthy install into real journal files
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, support.journal_node, "{{ folder }}"]
        creates: "{{ folder }}"
      environment:
        PYTHONPATH: "{{ playbook_dir }}/../../tests:{{ playbook_dir }}/../../.collections"
