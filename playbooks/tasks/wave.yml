---
- name: Write, and keep a failed cluster for the report
  block:
    - name: Make the changes
      tags: always
      connection: local
      fleetward.openshift._apply_changes:
      register: __fleetward_written
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml

- name: Let the operators react # noqa: run-once[task]
  tags: always
  fleetward.openshift._settle:
    seconds: "{{ hostvars.localhost.__fleetward_run.settle }}"
  run_once: true
  when: hostvars.localhost.__fleetward_run.settle > 0 and not ansible_check_mode

# In check mode too: a skipped task would register over the first reading.
- name: Read again, and keep a failed cluster for the report
  block:
    - name: Run the checks again
      tags: always
      connection: local
      fleetward.openshift._read_cluster:
      vars:
        __fleetward_to_remediate: true
      register: __fleetward_read
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml

- name: Decide whether the wave has passed # noqa: run-once[task]
  tags: always
  fleetward.openshift._confirm_wave:
  run_once: true
  register: __fleetward_wave

- name: Stop after a failed canary, or past the failure budget
  tags: always
  ansible.builtin.meta: end_play
  when: __fleetward_wave.halted | length > 0
