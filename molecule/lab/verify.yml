---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run the default checks
      fleetward.openshift.check_info:
        kubeconfig: "{{ lab_dir }}/prod-gcp/kubeconfig"
      register: info

    - name: Read the object
      ansible.builtin.uri:
        url: "{{ lab_url }}/apis/operator.openshift.io/v1/namespaces/openshift-ingress-operator/ingresscontrollers/default"
        ca_path: "{{ lab_ca }}"
        headers: "{{ lab_headers }}"
      register: router

    - name: Expect a clean OpenShift cluster, and the object with its status
      ansible.builtin.assert:
        that:
          - info.cluster.version == '4.12.60'
          - info.findings | rejectattr('severity', 'eq', 'info') == []
          - router.json.status.availableReplicas == 1
