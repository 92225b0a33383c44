---
- name: Diagnose the saved journal
  tags: bootstrap_journal
  fleetward.openshift.journal_info:
    path: "{{ bootstrap_journal_path }}"
    show: "{{ bootstrap_journal_show }}"
    max_expanded_mib: "{{ bootstrap_journal_max_expanded_mib }}"
    grace_period: "{{ bootstrap_journal_grace_period }}"
    include: "{{ bootstrap_journal_include }}"
    exclude: "{{ bootstrap_journal_exclude }}"
    where: "{{ bootstrap_journal_where }}"
    extra_rules: "{{ bootstrap_journal_extra_rules }}"
    max_lines: "{{ bootstrap_journal_max_lines }}"
  register: bootstrap_journal_result
