---
# A result that a role has registered in an earlier play outranks vars/role_results.yml, so it is replaced.
- name: Replace the results that roles left in earlier plays # noqa: run-once[task]
  ansible.builtin.set_fact:
    crd_fields_result: "{{ __fleetward_own | fleetward.openshift._result_of_one('crd_fields') }}"
    machine_labels_result: "{{ __fleetward_own | fleetward.openshift._result_of_one('machine_labels') }}"
    installer_pods_result: "{{ __fleetward_own | fleetward.openshift._result_of_one('installer_pods') }}"
    # A play may have its own use for this name.
    checks_result: "{{ {'skipped': true} if item.has_checks_result else omit }}"
  vars:
    __fleetward_own: "{{ hostvars[item.host].__fleetward_read }}"
  loop: "{{ query('fleetward.openshift._hosts_with_role_results') }}"
  loop_control:
    label: "{{ item.host }}"
  delegate_to: "{{ item.host }}"
  delegate_facts: true
  run_once: true
