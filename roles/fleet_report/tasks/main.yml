---
# Failing is a task of its own, because Ansible drops the stats of a task that fails.
- name: Report on the fleet
  tags: fleet_report
  fleetward.openshift.fleet_report:
    dir: "{{ fleet_report_dir }}"
    fail_on: "{{ fleet_report_fail_on }}"
    run: "{{ fleet_report_run }}"
    previous: "{{ fleet_report_previous }}"
    merge: "{{ fleet_report_merge }}"
    merge_from: "{{ fleet_report_merge_from }}"
    full_stats: "{{ fleet_report_full_stats }}"
    protect:
      - "{{ fleetward_approved | default(none) }}"
      - "{{ machine_labels_approved | default(none) }}"
      - "{{ installer_pods_approved | default(none) }}"
  run_once: true  # noqa: run-once[task]
  register: fleet_report_result

- name: Fail the run, on behalf of the whole fleet
  tags: fleet_report
  ansible.builtin.fail:
    msg: "{{ fleet_report_result.msg }}"
  when: fleet_report_result is not failed and not fleet_report_result.passed
  run_once: true  # noqa: run-once[task]
