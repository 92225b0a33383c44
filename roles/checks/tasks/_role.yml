---
- name: Run one role, and keep its failure for the report
  tags: always
  block:
    - name: Forget its earlier result # noqa: var-naming[no-jinja]
      ansible.builtin.set_fact:
        "{{ __checks_role.id }}_result": {skipped: true}
        # Ansible does not set this when it cannot load a role, and an earlier role's failure must not stand in.
        ansible_failed_result: {msg: "Ansible could not load the role or a file in it; the run's output says why."}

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

    # A host whose include has failed stays failed though it is rescued. If all do, the run ends with no report and
    # exit status 0. This would also revive a host that had failed before, but then the status is not 0 anyway.
    - name: Keep the host in the run
      ansible.builtin.meta: clear_host_errors
      when: __checks_no_host_had_failed
