---
- name: Verify
  hosts: localhost
  gather_facts: false
  vars:
    report: "{{ lookup('ansible.builtin.file', fleetward_report_dir ~ '/fleet.json') | from_json }}"
    on_server: "{{ machines.json['items'] | map(attribute='metadata.uid') | sort }}"
  tasks:
    - name: Read the Machines
      ansible.builtin.uri:
        url: "{{ lab_url }}/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machines"
        ca_path: "{{ lab_ca }}"
        headers: "{{ lab_headers }}"
      register: machines

    - name: Check that the report plans a change for each of the server's Machines
      ansible.builtin.assert:
        that:
          - on_server | length == 6
          - report.clusters['prod-gcp'].status == 'findings'
          - report.clusters['prod-gcp'].cluster.server == lab_url
          - report.clusters['prod-gcp'].actions | map(attribute='resource.uid') | sort == on_server

    - name: Check that the other formats tell the same
      ansible.builtin.assert:
        that: machines.json['items'][0].metadata.name in lookup('ansible.builtin.file', fleetward_report_dir ~ '/' ~ item)
      loop: [fleet.html, fleet.md, junit.xml]
