---
- name: Converge
  hosts: localhost
  gather_facts: false
  vars:
    folder: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/journal"
  tasks:
    - name: Watch a bootstrap to its end
      ansible.builtin.include_role:
        name: fleetward.openshift.bootstrap_journal
      vars:
        bootstrap_journal_directory: "{{ folder }}"
        bootstrap_journal_save_to: "{{ folder }}/copy.json"
        bootstrap_journal_timeout: 1m
