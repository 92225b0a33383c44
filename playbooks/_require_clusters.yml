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
    - name: Make sure that a cluster matches # noqa: run-once[task]
      fleetward.openshift._require_clusters:
      run_once: true
      register: __fleetward_start

    - name: Start afresh
      ansible.builtin.import_tasks: tasks/reset.yml

    # Ansible imports a task's action even to skip the task, so only the end of the play can spare an import.
    - name: Finish here if only the default checks are to run
      ansible.builtin.meta: end_play
      when: not __fleetward_start.needs_other_checks and not __fleetward_start.needs_readers

    - name: Import every check once, for all clusters # noqa: run-once[task]
      fleetward.openshift._import_checks:
      run_once: true

    - name: Finish here unless there are gathers or manifests to read
      ansible.builtin.meta: end_play
      when: not __fleetward_start.needs_readers

    - name: Import their readers once, for all clusters # noqa: run-once[task]
      fleetward.openshift._import_readers:
      run_once: true

    - name: Name the tags
      ansible.builtin.import_tasks: tasks/role_tags.yml
