---
- name: Verify
  hosts: localhost
  gather_facts: false
  vars:
    copy: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/journal/copy.json"
  tasks:
    - name: Look at the copy that the watch kept
      ansible.builtin.stat:
        path: "{{ copy }}"
      register: kept

    - name: Diagnose the copy
      ansible.builtin.include_role:
        name: fleetward.openshift.bootstrap_journal
      vars:
        bootstrap_journal_path: "{{ copy }}"

    - name: Check that it is private, and holds the whole install once
      ansible.builtin.assert:
        that:
          - kept.stat.mode == '0600'
          - bootstrap_journal_result.status == 'complete'
          - bootstrap_journal_result.timeline | map(attribute='attempt') | unique == [1]
          - bootstrap_journal_result.stats.folded > 0

    - name: Diagnose a failed install
      ansible.builtin.include_role:
        name: fleetward.openshift.bootstrap_journal
      vars:
        bootstrap_journal_path: ../../examples/journals/failed-install.log

    - name: Check that the root cause comes before its symptoms
      ansible.builtin.assert:
        that: >-
          bootstrap_journal_result.causes | map(attribute='id') | list
          == ['ignition_version', 'container_crash_loop', 'control_plane_timeout']
