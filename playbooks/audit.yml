---
- name: Require a cluster
  ansible.builtin.import_playbook: _require_clusters.yml

- name: Audit the clusters
  hosts: openshift_clusters
  gather_facts: false
  strategy: linear
  ignore_unreachable: true
  tasks:
    - name: Run the checks
      ansible.builtin.import_tasks: tasks/check.yml

- name: Report
  hosts: openshift_clusters
  gather_facts: false
  strategy: linear
  tags: always
  tasks:
    - name: Bring the roles' results up to date
      ansible.builtin.import_tasks: tasks/role_results.yml

    - name: Write the reports
      ansible.builtin.import_role:
        name: fleetward.openshift.fleet_report
        rolespec_validate: false
