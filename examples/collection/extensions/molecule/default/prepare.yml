---
- name: Check before anything is fixed
  hosts: openshift_clusters
  gather_facts: false
  tasks:
    - name: Run the checks
      ansible.builtin.import_role:
        name: fleetward.openshift.checks

    - name: Expect the findings of files/expected.yml, and no others
      ansible.builtin.assert:
        that: found | sort == expected | sort
        fail_msg:
          - Expected {{ expected | sort }}
          - Found {{ found | sort }}
          - The messages are {{ checks_result.findings | map(attribute='message') }}
      vars:
        expected: "{{ lookup('ansible.builtin.file', 'expected.yml') | from_yaml }}"
        found: "{{ ids | zip(names) | map('list') }}"
        ids: "{{ checks_result.findings | map(attribute='check') }}"
        names: "{{ checks_result.findings | map(attribute='resource.name', default='') }}"
