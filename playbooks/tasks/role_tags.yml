---
# One task runs all checks and works out which of them the tags choose, so it cannot carry their tags itself.
- name: Let --list-tags show the names of the roles
  ansible.builtin.meta: noop
  tags: [crd_fields, machine_labels, installer_pods]
