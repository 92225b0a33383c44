---
- name: Verify
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ask the collection what cluster this is
      fleetward.openshift.cluster_info:
        kubeconfig: "{{ lab_dir }}/prod-gcp/kubeconfig"
      register: info

    - name: Read the object
      ansible.builtin.uri:
        url: "{{ lab_url }}/apis/operator.openshift.io/v1/namespaces/openshift-ingress-operator/ingresscontrollers/default"
        ca_path: "{{ lab_ca }}"
        headers: "{{ lab_headers }}"
      register: router

    - name: Expect an OpenShift release, and the object with its status
      ansible.builtin.assert:
        that:
          - info.cluster.version == '4.12.60'
          - router.json.status.availableReplicas == 1
