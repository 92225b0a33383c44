---
# A path names a saved log, unless a gate says how long to follow it.
__bootstrap_journal_watches: >-
  {{ not bootstrap_journal_path
     or bootstrap_journal_until | default('', true) | length > 0
     or bootstrap_journal_fail_fast | string | lower not in ['', 'none', 'false'] }}
