---
# One host for each cluster in ~/clusters: loose kubeconfigs, install folders, or both.
plugin: fleetward.openshift.kubeconfig
paths:
  - ~/clusters
groups:
  production: inventory_hostname.startswith('prod')
