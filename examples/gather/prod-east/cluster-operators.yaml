---
# Six operators are degraded. Five are symptoms of master-2, and machine-config is one of the budget.
apiVersion: v1
kind: List
items:
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: authentication
      uid: c62e865b-9ccc-58fd-b31e-670297e0e2df
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:57:00Z'
          reason: APIServerDeployment_UnavailablePod
          message: 'APIServerDeploymentDegraded: 1 of 3 requested instances are unavailable for apiserver.openshift-oauth-apiserver'
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: etcd
      uid: ce8d24ae-273e-5a4b-9846-39cbaaf954b8
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:57:00Z'
          reason: NodeController_MasterNodesReady
          message: 'NodeControllerDegraded: The master nodes not ready: node "master-2" not ready since
            2026-03-02 07:55:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node status.)'
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: kube-apiserver
      uid: 85deabc0-3808-5b5d-ae4e-36608973ba8b
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:57:00Z'
          reason: NodeController_MasterNodesReady
          message: 'NodeControllerDegraded: The master nodes not ready: node "master-2" not ready since
            2026-03-02 07:55:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node status.)'
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: kube-controller-manager
      uid: 9231356c-baa5-5113-9305-0372c222cde0
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:57:00Z'
          reason: NodeController_MasterNodesReady
          message: 'NodeControllerDegraded: The master nodes not ready: node "master-2" not ready since
            2026-03-02 07:55:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node status.)'
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: kube-scheduler
      uid: 274d386b-f062-5793-bdc3-e01b86b335b4
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:57:00Z'
          reason: NodeController_MasterNodesReady
          message: 'NodeControllerDegraded: The master nodes not ready: node "master-2" not ready since
            2026-03-02 07:55:00 +0000 UTC because NodeStatusUnknown (Kubelet stopped posting node status.)'
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: ingress
      uid: 0623df69-e2d7-52fe-b9b1-5b5debb67ec7
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'False'
          lastTransitionTime: '2025-09-08T08:00:00Z'
  - apiVersion: config.openshift.io/v1
    kind: ClusterOperator
    metadata:
      name: machine-config
      uid: f7448025-2845-5add-8944-bf1e938d6c98
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      conditions:
        - type: Available
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:25:00Z'
          reason: RequiredPoolsFailed
          message: 'Failed to resync 4.18.9 because: error during syncRequiredMachineConfigPools: error
            MachineConfigPool worker is not ready, retrying.'
