---
# The workers are being given a new configuration, and one of them is stuck.
apiVersion: v1
kind: List
items:
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata:
      name: master
      uid: 84cefe32-8341-591e-830f-5df34af4de52
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      configuration:
        name: rendered-master-1a2b
    status:
      configuration:
        name: rendered-master-1a2b
      machineCount: 3
      updatedMachineCount: 3
      conditions:
        - type: Updating
          status: 'False'
          lastTransitionTime: '2025-09-08T08:00:00Z'
        - type: Degraded
          status: 'False'
          lastTransitionTime: '2025-09-08T08:00:00Z'
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfigPool
    metadata:
      name: worker
      uid: d740030c-5e4c-5e1d-b91c-2855ed2dfdd1
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      configuration:
        name: rendered-worker-3c4d
    status:
      configuration:
        name: rendered-worker-1a2b
      machineCount: 2
      updatedMachineCount: 1
      conditions:
        - type: Updating
          status: 'True'
          lastTransitionTime: '2026-03-02T06:10:00Z'
        - type: Degraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:20:00Z'
        - type: NodeDegraded
          status: 'True'
          lastTransitionTime: '2026-03-02T07:20:00Z'
          reason: 1 nodes are reporting degraded status on sync
          message: 'Node worker-1 is reporting: "failed to drain node: worker-1 after 1 hour"'
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: rendered-master-1a2b
      uid: 900cf7e7-a2c4-58e3-9941-0991c8dc3b7d
      creationTimestamp: '2025-09-08T08:00:00Z'
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: rendered-worker-1a2b
      uid: 74a77932-33ee-57ab-9897-68376bdcb3c7
      creationTimestamp: '2025-09-08T08:00:00Z'
  - apiVersion: machineconfiguration.openshift.io/v1
    kind: MachineConfig
    metadata:
      name: rendered-worker-3c4d
      uid: 8b911761-28ea-591d-a5ed-7cfec1d4c88f
      creationTimestamp: '2025-09-08T08:00:00Z'
