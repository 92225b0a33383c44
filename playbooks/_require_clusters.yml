---
- name: Add the clusters of fleetward_kubeconfigs
  ansible.builtin.import_playbook: _add_kubeconfigs.yml

# A play that matches no host succeeds, and --limit can leave localhost out, so this one takes any host that is left.
- name: Require a cluster
  hosts: all:localhost
  gather_facts: false
  strategy: linear
  tags: always
  tasks:
    - name: Fail when no cluster matches # noqa: run-once[task]
      ansible.builtin.fail:
        msg: No cluster matches; check the inventory's group openshift_clusters and any --limit, or set fleetward_kubeconfigs.
      when: groups.openshift_clusters | default([]) | intersect(ansible_play_hosts_all) | length == 0
      run_once: true

    - name: Start afresh
      ansible.builtin.import_tasks: tasks/reset.yml
