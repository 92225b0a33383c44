---
- name: Require a cluster
  ansible.builtin.import_playbook: _require_clusters.yml

- name: Read every cluster, before any write
  hosts: openshift_clusters
  gather_facts: false
  strategy: linear
  ignore_unreachable: true
  vars:
    __fleetward_to_remediate: true
  tasks:
    - name: Run the checks
      ansible.builtin.import_tasks: tasks/check.yml

- name: Plan
  hosts: openshift_clusters
  gather_facts: false
  strategy: linear
  tags: always
  tasks:
    - name: Apply the guards, and plan the stages and waves # noqa: run-once[task]
      fleetward.openshift._plan_rollout:
      run_once: true
      register: __fleetward_plan

    - name: Hand the waves to the next play # noqa: run-once[task]
      ansible.builtin.set_fact:
        __fleetward_run: "{{ __fleetward_plan.run }}"
      run_once: true
      delegate_to: localhost
      delegate_facts: true

- name: Remediate each stage, a canary first and then wave by wave
  hosts: "{{ hostvars.localhost.__fleetward_run.hosts | default('!all') }}"
  serial: "{{ hostvars.localhost.__fleetward_run.sizes | default(1) }}"
  gather_facts: false
  strategy: linear
  ignore_unreachable: true
  tasks:
    - name: Remediate this wave
      ansible.builtin.import_tasks: tasks/wave.yml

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
      vars:
        fleet_report_run: remediate
        fleet_report_dir: "{{ hostvars.localhost.__fleetward_run.report_dir }}"
        fleet_report_fail_on: "{{ fleetward_fail_on | default('incomplete') }}"
