---
- name: Take this cluster's share of the plan
  tags: always
  fleetward.openshift._rollout:
    step: turn
  register: __fleetward_turn

# Each role has a block of its own, so that one Machine's failure does not keep the pods.
- name: Remediate Machine labels
  block:
    - name: Label Machines
      ansible.builtin.import_role:
        name: fleetward.openshift.machine_labels
        tasks_from: remediate
        rolespec_validate: false
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml

- name: Remediate installer pods
  block:
    - name: Prune installer pods
      ansible.builtin.import_role:
        name: fleetward.openshift.installer_pods
        tasks_from: remediate
        rolespec_validate: false
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml

- name: Keep what was done
  tags: always
  fleetward.openshift._rollout:
    step: keep
  register: __fleetward_written

# In check mode too: a skipped task would register over the roles' results.
- name: Confirm the result
  block:
    - name: Let the operators react
      tags: always
      ansible.builtin.pause:
        seconds: "{{ hostvars.localhost.__fleetward_run.settle }}"
      when: hostvars.localhost.__fleetward_run.settle > 0 and not ansible_check_mode

    - name: Read the health again
      ansible.builtin.import_tasks: health.yml

    - name: Check Machine labels again
      ansible.builtin.import_role:
        name: fleetward.openshift.machine_labels
        rolespec_validate: false

    - name: Check installer pods again
      ansible.builtin.import_role:
        name: fleetward.openshift.installer_pods
        rolespec_validate: false
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml

- name: Judge the wave # noqa: run-once[task]
  tags: always
  fleetward.openshift._rollout:
    step: judge
  run_once: true
  register: __fleetward_wave

- name: Stop after a failed canary, or past the failure budget
  tags: always
  ansible.builtin.meta: end_play
  when: __fleetward_wave.halted | length > 0
