---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read every pod
      ansible.builtin.uri:
        url: "{{ lab_url }}/api/v1/pods"
        ca_path: "{{ lab_ca }}"
        headers: "{{ lab_headers }}"
      register: pods

    - name: Expect only kube-apiserver's revision 1 to be gone
      ansible.builtin.assert:
        that:
          - metadata | length == 12
          - first_revision | map(attribute='namespace') == ['openshift-kube-controller-manager'] * 3
      vars:
        metadata: "{{ pods.json['items'] | map(attribute='metadata') }}"
        first_revision: "{{ metadata | selectattr('name', 'match', 'installer-1-') }}"
