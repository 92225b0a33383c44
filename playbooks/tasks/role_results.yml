---
# A result that one of these roles has registered in an earlier play outranks vars/role_results.yml, so it is replaced.
- name: Replace the results that roles left in earlier plays # noqa: run-once[task]
  ansible.builtin.set_fact:
    crd_fields_result: "{{ hostvars[item].checks_result | fleetward.openshift._result_of_one('crd_fields') }}"
    machine_labels_result: "{{ hostvars[item].checks_result | fleetward.openshift._result_of_one('machine_labels') }}"
    installer_pods_result: "{{ hostvars[item].checks_result | fleetward.openshift._result_of_one('installer_pods') }}"
  loop: "{{ query('fleetward.openshift._hosts_with_role_results') }}"
  delegate_to: "{{ item }}"
  delegate_facts: true
  run_once: true
