---
# What fleetward_checks=health reads. Apply with: oc apply -f audit.yml -f health.yml
# `make generated` writes this file from the catalogue of checks.
apiVersion: v1
kind: List
items:
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: fleetward-health}
    rules:
      - apiGroups: ['']
        resources: [endpoints, namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, services]
        verbs: [get, list]
      - apiGroups: [admissionregistration.k8s.io]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
        verbs: [get, list]
      - apiGroups: [apiregistration.k8s.io]
        resources: [apiservices]
        verbs: [get, list]
      - apiGroups: [certificates.k8s.io]
        resources: [certificatesigningrequests]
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
      - apiGroups: [operator.openshift.io]
        resources: [etcds, kubeapiservers, kubecontrollermanagers, kubeschedulers]
        resourceNames: [cluster]
        verbs: [get]
      - apiGroups: [operators.coreos.com]
        resources: [catalogsources, clusterserviceversions, installplans, subscriptions]
        verbs: [get, list]
      - apiGroups: [policy]
        resources: [poddisruptionbudgets]
        verbs: [get, list]
      - apiGroups: [storage.k8s.io]
        resources: [storageclasses]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: fleetward-health}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fleetward-health}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-health, namespace: openshift-cluster-machine-approver}
    rules:
      - apiGroups: ['']
        resources: [configmaps]
        resourceNames: [machine-approver-config]
        verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-health, namespace: openshift-cluster-machine-approver}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-health}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: fleetward-health, namespace: openshift-machine-api}
    rules:
      - apiGroups: [machine.openshift.io]
        resources: [machines, machinesets]
        verbs: [get, list]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: fleetward-health, namespace: openshift-machine-api}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: fleetward-health}
    subjects:
      - {kind: ServiceAccount, name: auditor, namespace: fleetward}
      - {kind: ServiceAccount, name: remediator, namespace: fleetward}
