---
# What the default fixes and their undo need. Apply with: oc apply -f audit.yml -f remediate.yml
# Then give Ansible a token: oc -n fleetward create token remediator
# RBAC cannot narrow a write to what the check would do. Guard this token as you would an admin's.
# `make generated` writes this file from the catalogue of checks.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-remediate, namespace: openshift-etcd}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [delete]
      - apiGroups: ['']
        resources: [pods/log]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-remediate, namespace: openshift-etcd}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-remediate}
    subjects:
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-remediate, namespace: openshift-kube-apiserver}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [delete]
      - apiGroups: ['']
        resources: [pods/log]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-remediate, namespace: openshift-kube-apiserver}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-remediate}
    subjects:
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-remediate, namespace: openshift-kube-controller-manager}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [delete]
      - apiGroups: ['']
        resources: [pods/log]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-remediate, namespace: openshift-kube-controller-manager}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-remediate}
    subjects:
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-remediate, namespace: openshift-kube-scheduler}
    rules:
      - apiGroups: ['']
        resources: [pods]
        verbs: [delete]
      - apiGroups: ['']
        resources: [pods/log]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-remediate, namespace: openshift-kube-scheduler}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-remediate}
    subjects:
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-remediate, namespace: openshift-machine-api}
    rules:
      - apiGroups: [machine.openshift.io]
        resources: [machines]
        verbs: [patch]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-remediate, namespace: openshift-machine-api}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-remediate}
    subjects:
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
