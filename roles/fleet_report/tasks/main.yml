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
    only_new: "{{ fleet_report_only_new }}"
    forget: "{{ fleet_report_forget }}"
  run_once: true  # noqa: run-once[task]
  register: fleet_report_result

# Ansible counts a failure against a host, so this task fails on one that is at fault, and ends the play for them all.
# Every host must get the same value of run_once. It saves a skipped task for each when no later host is at fault.
- name: Fail the run, on behalf of the whole fleet
  tags: fleet_report
  ansible.builtin.fail:
    msg: "{{ fleet_report_result.msg }}"
  when:
    - fleet_report_result.failed_host | default(none) == inventory_hostname
    - fleet_report_result.failed_host_is_at_fault or inventory_hostname == 'localhost'
  any_errors_fatal: true
  run_once: "{{ fleet_report_result.failed_host | default(ansible_play_batch[0]) == ansible_play_batch[0] }}"  # noqa: run-once[task]

# No cluster may be at fault, or those that are may have left the play or not run this role.
- name: Fail the run, on behalf of the whole fleet
  tags: fleet_report
  ansible.builtin.fail:
    msg: "{{ fleet_report_result.msg }} Ansible counts every failure against a host, and this one only stands in."
  when: fleet_report_result is not failed and not fleet_report_result.passed
  run_once: true  # noqa: run-once[task]
