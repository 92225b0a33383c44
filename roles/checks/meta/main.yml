---
galaxy_info:
  author: The Fleetward maintainers
  description: Run built-in checks and your own on OpenShift clusters, and make the fixes that you name.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
