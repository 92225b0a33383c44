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
      - apiGroups: ['']
        resources: [nodes, pods]
        verbs: [get, list]
      - apiGroups: [apiextensions.k8s.io]
        resources: [customresourcedefinitions]
        verbs: [get, list]
      - apiGroups: [apiserver.openshift.io]
        resources: [apirequestcounts]
        verbs: [get, list]
      - apiGroups: [config.openshift.io]
        resources: [clusteroperators]
        verbs: [get, list]
      - apiGroups: [config.openshift.io]
        resources: [clusterversions]
        resourceNames: [version]
        verbs: [get]
      - apiGroups: [machineconfiguration.openshift.io]
        resources: [machineconfigpools]
        verbs: [get, list]
      - apiGroups: [policy]
        resources: [poddisruptionbudgets]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: fleetward-upgrade}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-upgrade}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-upgrade, namespace: openshift-config}
    rules:
      - apiGroups: ['']
        resources: [configmaps]
        resourceNames: [admin-acks]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-upgrade, namespace: openshift-config}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-upgrade}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-upgrade, namespace: openshift-config-managed}
    rules:
      - apiGroups: ['']
        resources: [configmaps]
        resourceNames: [admin-gates]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-upgrade, namespace: openshift-config-managed}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-upgrade}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
