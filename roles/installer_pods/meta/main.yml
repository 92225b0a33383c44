---
galaxy_info:
  author: The Fleetward maintainers
  description: Prune leftover installer pods from OpenShift control planes.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
