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

# Ansible counts a failure against a host, so the task passes over the hosts before one that is at fault. There it runs
# once, which ends the play for them all. In a run that passes, it is skipped once.
- name: Fail the run, on behalf of the whole fleet
  tags: fleet_report
  ansible.builtin.fail:
    msg: >-
      {{ fleet_report_result.msg }}{{ '' if fleet_report_result.failed_host_is_at_fault
      else ' This host is not at fault, but Ansible counts every failure against one.' }}
  when: fleet_report_result.failed_host | default(none) == inventory_hostname
  run_once: "{{ fleet_report_result.failed_host | default(inventory_hostname) == inventory_hostname }}"  # noqa: run-once[task]
