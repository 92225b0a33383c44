---
# All that the default audit and check mode need. Apply with: oc apply -f audit.yml
# Then give Ansible a token: oc -n fleetward create token auditor
# `make generated` writes this file from the catalogue of checks.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: fleetward}
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: auditor, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: fleetward-audit}
    rules:
      - apiGroups: ['']
        resources: [namespaces]
        resourceNames: [kube-system]
        verbs: [get]
      - apiGroups: [apiextensions.k8s.io]
        resources: [customresourcedefinitions]
        verbs: [get, list]
      - apiGroups: [config.openshift.io]
        resources: [clusteroperators]
        verbs: [get, list]
      - apiGroups: [config.openshift.io]
        resources: [clusterversions]
        resourceNames: [version]
        verbs: [get]
      - apiGroups: [config.openshift.io]
        resources: [infrastructures]
        resourceNames: [cluster]
        verbs: [get]
      - apiGroups: [operator.openshift.io]
        resources: [etcds, kubeapiservers, kubecontrollermanagers, kubeschedulers]
        resourceNames: [cluster]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: fleetward-audit}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-audit}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-audit, namespace: openshift-etcd}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-audit, namespace: openshift-etcd}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-audit}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-audit, namespace: openshift-kube-apiserver}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-audit, namespace: openshift-kube-apiserver}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-audit}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-audit, namespace: openshift-kube-controller-manager}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-audit, namespace: openshift-kube-controller-manager}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-audit}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-audit, namespace: openshift-kube-scheduler}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-audit, namespace: openshift-kube-scheduler}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-audit}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-audit, namespace: openshift-machine-api}
    rules:
      - apiGroups: [machine.openshift.io]
        resources: [controlplanemachinesets, machinehealthchecks, machines, machinesets]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-audit, namespace: openshift-machine-api}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-audit}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
