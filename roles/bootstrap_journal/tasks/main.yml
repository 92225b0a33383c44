---
# Included, because a skipped task would register its own result over the other's.
- name: Read the saved journal, or watch the install
  tags: bootstrap_journal
  ansible.builtin.include_tasks: "{{ '_watch.yml' if __bootstrap_journal_watches | bool else '_read.yml' }}"
