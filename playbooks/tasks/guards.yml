---
- name: Read the guards, and keep a cluster with a wrong one for the report
  tags: always
  block:
    - name: Read each cluster's approval, freeze and limits
      fleetward.openshift._rollout:
        step: guards
      register: __fleetward_guards
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml
