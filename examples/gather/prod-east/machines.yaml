---
# worker-0 lacks the labels for its type, region and zone, which a remediation would add.
apiVersion: v1
kind: List
items:
  - apiVersion: machine.openshift.io/v1beta1
    kind: Machine
    metadata:
      name: master-0
      namespace: openshift-machine-api
      uid: 6118b606-b33b-5551-a481-a10c97c2c9c4
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        machine.openshift.io/instance-type: m6i.xlarge
        machine.openshift.io/region: us-east-1
        machine.openshift.io/zone: us-east-1a
    spec:
      providerSpec:
        value:
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1a
    status:
      phase: Running
      nodeRef:
        kind: Node
        name: master-0
  - apiVersion: machine.openshift.io/v1beta1
    kind: Machine
    metadata:
      name: master-1
      namespace: openshift-machine-api
      uid: 32e75078-0ce0-555b-94f3-9eeef0826481
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        machine.openshift.io/instance-type: m6i.xlarge
        machine.openshift.io/region: us-east-1
        machine.openshift.io/zone: us-east-1a
    spec:
      providerSpec:
        value:
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1a
    status:
      phase: Running
      nodeRef:
        kind: Node
        name: master-1
  - apiVersion: machine.openshift.io/v1beta1
    kind: Machine
    metadata:
      name: master-2
      namespace: openshift-machine-api
      uid: 795f857c-8c68-5f26-9159-e3ca9f256142
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        machine.openshift.io/instance-type: m6i.xlarge
        machine.openshift.io/region: us-east-1
        machine.openshift.io/zone: us-east-1a
    spec:
      providerSpec:
        value:
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1a
    status:
      phase: Running
      nodeRef:
        kind: Node
        name: master-2
  - apiVersion: machine.openshift.io/v1beta1
    kind: Machine
    metadata:
      name: worker-0
      namespace: openshift-machine-api
      uid: 7e829213-21cd-52cc-960c-7ce59b8cea6b
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      providerSpec:
        value:
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1a
    status:
      phase: Running
      nodeRef:
        kind: Node
        name: worker-0
  - apiVersion: machine.openshift.io/v1beta1
    kind: Machine
    metadata:
      name: worker-1
      namespace: openshift-machine-api
      uid: d0b25f41-af54-5ebe-b508-114ae87f19c5
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        machine.openshift.io/instance-type: m6i.xlarge
        machine.openshift.io/region: us-east-1
        machine.openshift.io/zone: us-east-1a
    spec:
      providerSpec:
        value:
          kind: AWSMachineProviderConfig
          instanceType: m6i.xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1a
    status:
      phase: Running
      nodeRef:
        kind: Node
        name: worker-1
