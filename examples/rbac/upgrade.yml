---
# What fleetward_checks=upgrade reads. Apply with: oc apply -f audit.yml -f upgrade.yml
# `make generated` writes this file from the catalogue of checks.
apiVersion: v1
kind: List
items:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: fleetward-upgrade}
    rules:
      - apiGroups: [apiextensions.k8s.io]
        resources: [customresourcedefinitions]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: fleetward-upgrade}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-upgrade}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
