---
# The modules check their own options. A role's validation would add a task for every cluster.
- name: Run the checks, and keep a failed cluster for the report
  block:
    - name: Check CRD fields
      ansible.builtin.import_role:
        name: fleetward.openshift.crd_fields
        rolespec_validate: false

    - name: Check Machine labels
      ansible.builtin.import_role:
        name: fleetward.openshift.machine_labels
        rolespec_validate: false

    - name: Check installer pods
      ansible.builtin.import_role:
        name: fleetward.openshift.installer_pods
        rolespec_validate: false
  rescue:
    - name: Note the failure
      ansible.builtin.import_tasks: note_failure.yml
