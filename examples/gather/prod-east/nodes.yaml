---
# The first root cause: master-2 stopped an hour ago. Also, worker-1 cannot be drained.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: master-0
      uid: c2866a21-1b13-5a8e-8b1b-29f43a4a51fc
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        node-role.kubernetes.io/master: ''
      annotations:
        machine.openshift.io/machine: openshift-machine-api/master-0
        machineconfiguration.openshift.io/currentConfig: rendered-master-1a2b
        machineconfiguration.openshift.io/desiredConfig: rendered-master-1a2b
        machineconfiguration.openshift.io/state: Done
    status:
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
      nodeInfo:
        kubeletVersion: v1.31.7
  - apiVersion: v1
    kind: Node
    metadata:
      name: master-1
      uid: bd95fe42-9cd5-51b1-a09c-9a038cee1cfc
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        node-role.kubernetes.io/master: ''
      annotations:
        machine.openshift.io/machine: openshift-machine-api/master-1
        machineconfiguration.openshift.io/currentConfig: rendered-master-1a2b
        machineconfiguration.openshift.io/desiredConfig: rendered-master-1a2b
        machineconfiguration.openshift.io/state: Done
    status:
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
      nodeInfo:
        kubeletVersion: v1.31.7
  - apiVersion: v1
    kind: Node
    metadata:
      name: master-2
      uid: 854160bc-f745-5903-b70a-070fe4eb7e3f
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        node-role.kubernetes.io/master: ''
      annotations:
        machine.openshift.io/machine: openshift-machine-api/master-2
        machineconfiguration.openshift.io/currentConfig: rendered-master-1a2b
        machineconfiguration.openshift.io/desiredConfig: rendered-master-1a2b
        machineconfiguration.openshift.io/state: Done
    status:
      conditions:
        - type: Ready
          status: Unknown
          lastTransitionTime: '2026-03-02T07:55:00Z'
          reason: NodeStatusUnknown
          message: Kubelet stopped posting node status.
      nodeInfo:
        kubeletVersion: v1.31.7
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-0
      uid: 3f65776c-a7be-5d0c-a533-d6fce4294743
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        node-role.kubernetes.io/worker: ''
      annotations:
        machine.openshift.io/machine: openshift-machine-api/worker-0
        machineconfiguration.openshift.io/currentConfig: rendered-worker-3c4d
        machineconfiguration.openshift.io/desiredConfig: rendered-worker-3c4d
        machineconfiguration.openshift.io/state: Done
    status:
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
      nodeInfo:
        kubeletVersion: v1.31.7
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-1
      uid: ff94a5ce-d94e-5ced-8007-59897774ada5
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        node-role.kubernetes.io/worker: ''
      annotations:
        machine.openshift.io/machine: openshift-machine-api/worker-1
        machineconfiguration.openshift.io/currentConfig: rendered-worker-1a2b
        machineconfiguration.openshift.io/desiredConfig: rendered-worker-3c4d
        machineconfiguration.openshift.io/state: Degraded
        machineconfiguration.openshift.io/reason: 'failed to drain node: worker-1 after 1 hour. Please
          see machine-config-controller logs for more information'
    spec:
      unschedulable: true
    status:
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
      nodeInfo:
        kubeletVersion: v1.31.7
