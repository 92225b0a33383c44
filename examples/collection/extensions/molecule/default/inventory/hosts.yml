---
all:
  vars:
    scratch: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
    lab_dir: "{{ scratch }}/lab"
    lab_clusters:
      - name: prod
        objects: [objects]

openshift_clusters:
  hosts:
    prod:
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    fleetward_kubeconfig: "{{ lab_dir }}/{{ inventory_hostname }}/kubeconfig"
    fleetward_report_dir: "{{ scratch }}/report"
    # No built-in check runs, only ours.
    fleetward_checks: []
    fleetward_check_files: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/checks"
    fleetward_fixes: [router_replicas]
