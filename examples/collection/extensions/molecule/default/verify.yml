---
- name: Verify
  hosts: openshift_clusters
  gather_facts: false
  tasks:
    - name: Read the routers from the server itself
      ansible.builtin.uri:
        url: "{{ kubeconfig.clusters[0].cluster.server }}/apis/operator.openshift.io/v1/ingresscontrollers"
        ca_path: "{{ fleetward_kubeconfig | dirname }}/ca.crt"
        headers:
          Authorization: Bearer {{ kubeconfig.users[0].user.token }}
        use_proxy: false
      vars:
        kubeconfig: "{{ lookup('ansible.builtin.file', fleetward_kubeconfig) | from_yaml }}"
      register: routers

    - name: Expect that one was fixed, and the other left alone
      ansible.builtin.assert:
        that: routers.json['items'] | map(attribute='spec.replicas') == [2, 3]

    - name: Run the checks again
      ansible.builtin.import_role:
        name: fleetward.openshift.checks

    - name: Expect that each fix has ended its findings
      ansible.builtin.assert:
        that: remaining == []
        fail_msg: These remain after the fixes {{ remaining | map(attribute='message') }}
      vars:
        remaining: "{{ checks_result.findings | selectattr('check', 'in', fleetward_fixes) }}"
