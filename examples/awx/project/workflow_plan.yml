---
# The folder is named here because AWX expands no template in the variables of a workflow's node.
- name: Merge the slices into the plan of this workflow job
  ansible.builtin.import_playbook: fleetward.openshift.merge_reports
  vars:
    fleetward_report_dir: "{{ reports_root | default('/reports') }}/{{ awx_workflow_job_id }}/plan"
    fleetward_fail_on: incomplete
