---
# Converging starts the cluster, so there is no create. The rest comes from .config/molecule/config.yml.
scenario:
  test_sequence: [converge, idempotence, verify, destroy]
