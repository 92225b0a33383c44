---
# Use it with -e bootstrap_journal_extra_rules=examples/journals/extra-rules.yml
format_version: 1
rules:
  # A new cause. Its examples are checked whenever the file is loaded.
  - cause: proxy_blocks_registry
    match: 'Access to (?P<subject>[\w.-]+) is blocked by policy'
    summary: The company proxy blocks a registry
    remedy: Ask the network team to allow it for the install network.
    rank: 15
    examples:
      - 'Error: pinging container registry quay.io: Access to quay.io is blocked by policy'

  # One more sign of a built-in cause, which brings its own summary and remedy.
  - cause: disk_full
    match: 'thin pool \S+ is out of data space'

  # A retry that is normal at this site, and the line that ends it.
  - wait: inventory
    label: the asset inventory
    match: 'site-register: no answer, retrying'
  - resolves: inventory
    match: 'site-register: registered'

  - noise: site_agent
    match: '^site-agent: failed to send a heartbeat'
