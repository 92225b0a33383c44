---
# The folders are named here because AWX expands no template in the variables of a workflow's node.
- name: Make the changes that were approved in this workflow job
  ansible.builtin.import_playbook: fleetward.openshift.remediate
  vars:
    fleetward_approved: "{{ reports_root | default('/reports') }}/{{ awx_workflow_job_id }}/plan/fleet.json"
    fleetward_report_dir: "{{ reports_root | default('/reports') }}/{{ awx_workflow_job_id }}/change"
