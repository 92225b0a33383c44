---
- name: Keep the failure for the report
  tags: always
  ansible.builtin.set_fact:
    __fleetward_error: "{{ ansible_failed_result.msg | default('A task failed.') }}"
