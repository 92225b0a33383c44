---
galaxy_info:
  author: The Fleetward maintainers
  description: Follow or diagnose an OpenShift bootstrap, with the noise folded away.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
