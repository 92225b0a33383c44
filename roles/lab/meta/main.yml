---
galaxy_info:
  author: The Fleetward maintainers
  description: Start and stop real Kubernetes API servers on loopback, to test checks and fixes on.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
