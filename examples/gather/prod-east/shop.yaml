---
# The second root cause: a budget that requires the only pod of an application.
apiVersion: v1
kind: List
items:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: checkout
      namespace: shop
      uid: 99643faf-3fca-5247-b3f4-a53d7c6d4402
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      minAvailable: 1
      selector:
        matchLabels:
          app: checkout
    status:
      currentHealthy: 1
      desiredHealthy: 1
      expectedPods: 1
      disruptionsAllowed: 0
      conditions:
        - type: DisruptionAllowed
          status: 'False'
          lastTransitionTime: '2025-09-08T08:00:00Z'
          reason: InsufficientPods
  - apiVersion: v1
    kind: Pod
    metadata:
      name: checkout-0
      namespace: shop
      uid: 70b388c4-150d-528b-be1f-c0efe977217f
      creationTimestamp: '2025-09-08T08:00:00Z'
      labels:
        app: checkout
    spec:
      nodeName: worker-1
      containers:
        - name: main
          image: registry.example.com/checkout
    status:
      phase: Running
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
