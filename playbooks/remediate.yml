---
- name: Require a cluster
  ansible.builtin.import_playbook: _require_clusters.yml

- name: Read every cluster and plan, before any write
  hosts: openshift_clusters
  gather_facts: false
  ignore_unreachable: true
  tasks:
    - name: Run the checks
      ansible.builtin.import_tasks: tasks/check.yml

    - name: Read the health
      ansible.builtin.import_tasks: tasks/health.yml
      when: __fleetward_error | length == 0

    - name: Read the guards
      ansible.builtin.import_tasks: tasks/guards.yml

    - name: Plan the waves # noqa: run-once[task]
      tags: always
      fleetward.openshift._rollout:
        step: plan
      run_once: true
      register: __fleetward_plan

    - name: Hand the waves to the next play # noqa: run-once[task]
      tags: always
      ansible.builtin.set_fact:
        __fleetward_run: "{{ __fleetward_plan.run }}"
      run_once: true
      delegate_to: localhost
      delegate_facts: true

- name: Remediate a canary, and then each wave
  hosts: "{{ hostvars.localhost.__fleetward_run.hosts | default('!all') }}"
  serial: "{{ hostvars.localhost.__fleetward_run.sizes | default(1) }}"
  gather_facts: false
  ignore_unreachable: true
  vars:
    __fleetward_share: "{{ __fleetward_turn.share }}"
  tasks:
    - name: Remediate this wave
      ansible.builtin.import_tasks: tasks/wave.yml

- name: Report
  hosts: openshift_clusters
  gather_facts: false
  tags: always
  tasks:
    - name: Write the reports
      ansible.builtin.import_role:
        name: fleetward.openshift.fleet_report
        rolespec_validate: false
      vars:
        fleet_report_run: remediate
        fleet_report_dir: "{{ hostvars.localhost.__fleetward_run.report_dir }}"
        fleet_report_fail_on: "{{ fleetward_fail_on | default('incomplete') }}"
