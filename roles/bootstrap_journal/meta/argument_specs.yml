---
argument_specs:
  main:
    short_description: Follow or diagnose an OpenShift bootstrap
    description: >-
      Runs M(fleetward.openshift.journal_info) when C(bootstrap_journal_path) is set, and else
      M(fleetward.openshift.journal_watch). With C(bootstrap_journal_until) or C(bootstrap_journal_fail_fast), the path
      is watched as it grows. Registers C(bootstrap_journal_result).
    options: &options
      bootstrap_journal_grace_period:
        description: How long a retry or a stage may last, in journal time, before it is a cause.
        type: raw
        default: 15m
      bootstrap_journal_include:
        description: Regular expressions. Show exactly the messages that match one.
        type: raw
        default: []
      bootstrap_journal_exclude:
        description: Regular expressions. Fold the messages that match one.
        type: raw
        default: []
      bootstrap_journal_where:
        description: A JMESPath predicate. Fold the entries that it does not match.
        type: raw
      bootstrap_journal_extra_rules:
        description: Rule files, or single rules, that come before the built-in ones.
        type: raw
        default: []
      bootstrap_journal_max_lines:
        description: The most lines to return.
        type: int
        default: 2000
      bootstrap_journal_path:
        description: A saved log, a folder or a gather bundle on the controller. Without it, the host is watched.
        type: raw
      bootstrap_journal_show:
        description: Print a saved journal and its causes. A watch always prints.
        type: bool
        default: true
      bootstrap_journal_max_expanded_mib:
        description: Fail when compressed data expands to more than this many MiB.
        type: int
        default: 4096
      bootstrap_journal_until:
        description: Watch until C(bootstrap) is complete, or until the cluster is C(installed). It makes a path followed.
        type: raw
      bootstrap_journal_fail_fast:
        description: Give up when a cause has stood for this long. It makes a path followed.
        type: raw
      bootstrap_journal_units:
        description: The systemd units to follow. The default is those that bootstrap depends on.
        type: raw
      bootstrap_journal_directory:
        description: Read the journal files in this folder on the host.
        type: raw
      bootstrap_journal_cursor:
        description: Start after this journal entry.
        type: raw
      bootstrap_journal_timeout:
        description: How long to watch.
        type: raw
        default: 90m
      bootstrap_journal_poll_interval:
        description: The pause between two requests for new entries.
        type: raw
        default: 2s
      bootstrap_journal_status_interval:
        description: How often to print what is awaited.
        type: raw
        default: 1m
      bootstrap_journal_save_to:
        description: Keep the unfiltered journal in this file on the controller. Give each host its own.
        type: raw
      bootstrap_journal_gateway:
        description: Read from the journal gateway at this host or URL, and not over SSH.
        type: raw
      bootstrap_journal_client_cert:
        description: The certificate to show the gateway.
        type: raw
      bootstrap_journal_client_key:
        description: The file with that certificate's key.
        type: raw
      bootstrap_journal_server_cert:
        description: The very certificate that the gateway must have. The default is the client certificate.
        type: raw

  start:
    short_description: Start watching in the background
    description: Returns at once, so that more hosts than forks are watched together. C(main) then waits for the result.
    options: *options
