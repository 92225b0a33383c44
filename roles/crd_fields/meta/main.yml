---
galaxy_info:
  author: The Fleetward maintainers
  description: Check that OpenShift clusters store the CRD fields and manifests that you need.
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
