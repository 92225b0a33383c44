---
# A null leaves the option to the module's default.
bootstrap_journal_path: null
bootstrap_journal_show: true
bootstrap_journal_max_expanded_mib: 4096

bootstrap_journal_grace_period: 15m
bootstrap_journal_include: []
bootstrap_journal_exclude: []
bootstrap_journal_where: null
bootstrap_journal_extra_rules: []
bootstrap_journal_max_lines: 2000

bootstrap_journal_until: null
bootstrap_journal_fail_fast: null
bootstrap_journal_units: null
bootstrap_journal_directory: null
bootstrap_journal_cursor: null
bootstrap_journal_timeout: 90m
bootstrap_journal_poll_interval: 2s
bootstrap_journal_status_interval: 1m
bootstrap_journal_save_to: null
bootstrap_journal_gateway: null
bootstrap_journal_client_cert: null
bootstrap_journal_client_key: null
bootstrap_journal_server_cert: null
