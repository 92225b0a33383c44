---
- name: Create the lab
  ansible.builtin.import_tasks: create.yml
