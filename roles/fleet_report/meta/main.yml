---
galaxy_info:
  author: The Fleetward maintainers
  description: Write the reports of a fleet of OpenShift clusters, and set the exit status.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
