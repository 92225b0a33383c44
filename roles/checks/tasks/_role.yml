---
- name: Run one role, and keep its failure for the report
  tags: always
  block:
    - name: Forget its earlier result # noqa: var-naming[no-jinja]
      ansible.builtin.set_fact:
        "{{ __checks_role.id }}_result": {skipped: true}

    - name: Fail if there is no such role
      ansible.builtin.fail:
        msg: >-
          Ansible cannot find the role {{ __checks_role.name }};
          give its path or its full name in a collection, or set ANSIBLE_ROLES_PATH.
      when: not __checks_role.is_found

    - name: Run the role {{ __checks_role.name }}
      ansible.builtin.include_role:
        name: "{{ __checks_role.name }}"
        apply:
          tags: always
          connection: local
          module_defaults:
            group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
  rescue:
    - name: Keep its failure # noqa: var-naming[no-jinja]
      ansible.builtin.set_fact:
        "{{ __checks_role.id }}_result":
          failed: true
          msg: "{{ ansible_failed_result.msg | default(ansible_failed_result.reason | default('The role failed.')) }}"
