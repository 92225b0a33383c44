---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the Machines as oc prints them
      ansible.builtin.uri:
        url: "{{ lab_url }}/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machines"
        ca_path: "{{ lab_ca }}"
        headers: "{{ lab_headers | combine({'Accept': 'application/json;as=Table;g=meta.k8s.io;v=v1'}) }}"
      register: table

    - name: Expect a type, region and zone in each of the six rows
      ansible.builtin.assert:
        that:
          - table.json.columnDefinitions[2:] | map(attribute='name') == ['Type', 'Region', 'Zone']
          - cells | map(attribute=2) == ['n1-standard-4'] * 6
          - cells | map(attribute=3) == ['us-central1'] * 6
          - cells | map(attribute=4) == ['us-central1-a', 'us-central1-b', 'us-central1-c'] * 2
      vars:
        cells: "{{ table.json.rows | map(attribute='cells') }}"
