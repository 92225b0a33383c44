---
# Included, because a skipped task would register its own result over the other's.
- name: Read the saved journal, or watch the host's
  tags: bootstrap_journal
  ansible.builtin.include_tasks: "{{ '_read.yml' if bootstrap_journal_path else '_watch.yml' }}"
