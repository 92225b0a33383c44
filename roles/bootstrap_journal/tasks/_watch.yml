---
- name: Watch the bootstrap
  tags: bootstrap_journal
  fleetward.openshift.journal_watch:
    units: "{{ bootstrap_journal_units }}"
    directory: "{{ bootstrap_journal_directory }}"
    cursor: "{{ bootstrap_journal_cursor }}"
    timeout: "{{ bootstrap_journal_timeout }}"
    poll_interval: "{{ bootstrap_journal_poll_interval }}"
    status_interval: "{{ bootstrap_journal_status_interval }}"
    save_to: "{{ bootstrap_journal_save_to }}"
    gateway: "{{ bootstrap_journal_gateway }}"
    client_cert: "{{ bootstrap_journal_client_cert }}"
    client_key: "{{ bootstrap_journal_client_key }}"
    server_cert: "{{ bootstrap_journal_server_cert }}"
    grace_period: "{{ bootstrap_journal_grace_period }}"
    include: "{{ bootstrap_journal_include }}"
    exclude: "{{ bootstrap_journal_exclude }}"
    where: "{{ bootstrap_journal_where }}"
    extra_rules: "{{ bootstrap_journal_extra_rules }}"
    max_lines: "{{ bootstrap_journal_max_lines }}"
    background: "{{ __bootstrap_journal_background | default(false) }}"
  register: bootstrap_journal_result
