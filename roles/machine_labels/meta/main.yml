---
galaxy_info:
  author: The Fleetward maintainers
  description: Fill in the type, region and zone labels of OpenShift Machines.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
