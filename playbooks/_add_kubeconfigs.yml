---
- name: Find the clusters in fleetward_kubeconfigs
  # A --limit without localhost would skip this play, and a run that found no cluster would then succeed.
  hosts: >-
    {{ 'localhost' if fleetward_kubeconfigs is undefined or 'localhost' in ansible_limit | default('localhost')
       else undef(hint='With fleetward_kubeconfigs, --limit must also name localhost.') }}
  gather_facts: false
  tags: always
  tasks:
    - name: Add a host for each cluster
      ansible.builtin.add_host:
        name: "{{ item.name }}"
        groups: openshift_clusters
        fleetward_kubeconfig: "{{ item.fleetward_kubeconfig }}"
        fleetward_context: "{{ item.fleetward_context | default(omit, true) }}"
        fleetward_server: "{{ item.fleetward_server | default(omit, true) }}"
      loop: "{{ query('fleetward.openshift._kubeconfigs', fleetward_kubeconfigs | default([])) }}"
      loop_control:
        label: "{{ item.name }}"
      changed_when: false
