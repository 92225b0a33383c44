---
- name: Remove the journal
  hosts: localhost
  connection: local
  gather_facts: false
  tasks:
    - name: Remove its folder
      ansible.builtin.file:
        path: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/journal"
        state: absent
