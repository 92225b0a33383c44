---
- name: Find the clusters in fleetward_kubeconfigs and fleetward_gathers
  # A --limit without localhost would skip this play, and a run that found no cluster would then succeed.
  hosts: >-
    {{ 'localhost' if (fleetward_kubeconfigs is undefined and fleetward_gathers is undefined)
                      or 'localhost' in ansible_limit | default('localhost')
       else undef(hint='With fleetward_kubeconfigs or fleetward_gathers, --limit must also name localhost.') }}
  gather_facts: false
  strategy: linear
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

    - name: Add a host for each gather
      ansible.builtin.add_host:
        name: "{{ item.name }}"
        groups: openshift_clusters
        fleetward_gather: "{{ item.fleetward_gather }}"
      loop: "{{ query('fleetward.openshift._gathers', fleetward_gathers | default([])) }}"
      loop_control:
        label: "{{ item.name }}"
      changed_when: false
