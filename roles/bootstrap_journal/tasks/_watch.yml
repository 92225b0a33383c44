---
# Ansible would print the whole result of a failed watch, whose lines have just been shown, so a later task fails.
- name: Watch the install
  tags: bootstrap_journal
  fleetward.openshift.journal_watch:
    path: "{{ bootstrap_journal_path or omit }}"
    until: "{{ bootstrap_journal_until or omit }}"
    fail_fast: "{{ bootstrap_journal_fail_fast }}"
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
  failed_when: false

- name: Fail with the diagnosis
  tags: bootstrap_journal
  when: bootstrap_journal_result.msg is defined
  block:
    - name: Keep the failure in the result
      ansible.builtin.set_fact:
        bootstrap_journal_result: "{{ bootstrap_journal_result | combine({'failed': true}) }}"

    - name: Say why the watch failed
      ansible.builtin.fail:
        msg: "{{ bootstrap_journal_result.msg }}"
