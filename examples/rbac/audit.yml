---
# All that the audit playbook, the _info modules and check mode need. Apply with: oc apply -f audit.yml
# Then give Ansible a token: oc -n fleetward create token auditor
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
    metadata: {name: fleetward-read-cluster}
    rules:
      - apiGroups: [""]
        resources: [namespaces]
        resourceNames: [kube-system]
        verbs: [get]
      - apiGroups: [apiextensions.k8s.io]
        resources: [customresourcedefinitions]
        verbs: [get, list]
      - apiGroups: [config.openshift.io]
        resources: [clusterversions, infrastructures]
        verbs: [get]
      - apiGroups: [config.openshift.io]
        resources: [clusteroperators]
        verbs: [list]
      - apiGroups: [operator.openshift.io]
        resources: [etcds, kubeapiservers, kubecontrollermanagers, kubeschedulers]
        verbs: [get]
      - apiGroups: [machine.openshift.io]
        resources: [machines, machinesets, controlplanemachinesets, machinehealthchecks]
        verbs: [get, list]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: fleetward-read-cluster}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-read-cluster}
    subjects: &readers
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}

  # Pods can be read in the four static-pod namespaces only.
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: fleetward-read-pods}
    rules:
      - apiGroups: [""]
        resources: [pods]
        verbs: [get, list]

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-read-pods, namespace: openshift-kube-apiserver}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-read-pods}
    subjects: *readers

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-read-pods, namespace: openshift-kube-controller-manager}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-read-pods}
    subjects: *readers

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-read-pods, namespace: openshift-kube-scheduler}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-read-pods}
    subjects: *readers

  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-read-pods, namespace: openshift-etcd}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-read-pods}
    subjects: *readers
