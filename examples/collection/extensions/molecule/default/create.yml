---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the clusters of lab_clusters
      ansible.builtin.import_role:
        name: fleetward.openshift.lab
        tasks_from: create

    - name: Show where the kubeconfigs are
      ansible.builtin.debug:
        msg: "{{ lab_result.clusters.values() | map(attribute='kubeconfig') }}"
