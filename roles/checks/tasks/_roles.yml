---
- name: Run each of the user's roles
  tags: always
  ansible.builtin.include_tasks: _role.yml
  loop: "{{ checks_result.roles | default([]) }}"
  loop_control:
    loop_var: __checks_role
    label: "{{ __checks_role.name }}"
