---
# What the remediate and undo playbooks need beyond audit.yml. Apply with: oc apply -f audit.yml -f remediate.yml
# Then give Ansible a token: oc -n fleetward create token remediator
# RBAC cannot limit a patch to labels, or a delete to installer pods. Guard this token as you would an admin's.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: {name: remediator, namespace: fleetward}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-label-machines, namespace: openshift-machine-api}
    rules:
      - apiGroups: [machine.openshift.io]
        resources: [machines]
        verbs: [patch]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-label-machines, namespace: openshift-machine-api}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-label-machines}
    subjects: &writers
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: fleetward-prune-pods}
    rules:
      - apiGroups: [""]
        resources: [pods]
        verbs: [delete]
      # A failed pod's log goes into its backup.
      - apiGroups: [""]
        resources: [pods/log]
        verbs: [get]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-prune-pods, namespace: openshift-kube-apiserver}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-prune-pods}
    subjects: *writers

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-prune-pods, namespace: openshift-kube-controller-manager}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-prune-pods}
    subjects: *writers

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-prune-pods, namespace: openshift-kube-scheduler}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-prune-pods}
    subjects: *writers

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-prune-pods, namespace: openshift-etcd}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-prune-pods}
    subjects: *writers
