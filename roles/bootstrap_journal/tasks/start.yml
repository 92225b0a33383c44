---
- name: Start the watch in the background
  ansible.builtin.import_tasks: _watch.yml
  vars:
    __bootstrap_journal_background: true
  when: __bootstrap_journal_watches | bool
