---
# The operators of the static pods, and one pod of each.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: openshift-etcd
      uid: 40de7528-2841-5a6e-bc3d-7f8243ac995e
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      phase: Active
  - apiVersion: operator.openshift.io/v1
    kind: Etcd
    metadata:
      name: cluster
      uid: 49230da7-1890-5b88-a3ba-8bc8196ccea3
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      managementState: Managed
    status:
      latestAvailableRevision: 7
      nodeStatuses:
        - nodeName: master-0
          currentRevision: 7
        - nodeName: master-1
          currentRevision: 7
        - nodeName: master-2
          currentRevision: 7
  - apiVersion: v1
    kind: Pod
    metadata:
      name: etcd-master-0
      namespace: openshift-etcd
      uid: 9ef63b06-18fb-5ea0-ba3e-b37811f4b084
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      nodeName: master-0
      containers:
        - name: main
          image: registry.example.com/etcd
    status:
      phase: Running
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: openshift-kube-apiserver
      uid: d51526e3-3181-539b-8cf0-361999a50b81
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      phase: Active
  - apiVersion: operator.openshift.io/v1
    kind: KubeAPIServer
    metadata:
      name: cluster
      uid: 7e2c545a-ecc1-5c46-b134-ff4535c13df5
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      managementState: Managed
    status:
      latestAvailableRevision: 7
      nodeStatuses:
        - nodeName: master-0
          currentRevision: 7
        - nodeName: master-1
          currentRevision: 7
        - nodeName: master-2
          currentRevision: 7
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-apiserver-master-0
      namespace: openshift-kube-apiserver
      uid: dea3fb5a-626e-5787-90f4-0a8a0a09316f
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      nodeName: master-0
      containers:
        - name: main
          image: registry.example.com/kube-apiserver
    status:
      phase: Running
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: openshift-kube-controller-manager
      uid: 986a7295-83a9-55ea-8732-01ae217cfd30
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      phase: Active
  - apiVersion: operator.openshift.io/v1
    kind: KubeControllerManager
    metadata:
      name: cluster
      uid: a72df68e-0208-57f5-937b-258b2dc12640
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      managementState: Managed
    status:
      latestAvailableRevision: 7
      nodeStatuses:
        - nodeName: master-0
          currentRevision: 7
        - nodeName: master-1
          currentRevision: 7
        - nodeName: master-2
          currentRevision: 7
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-controller-manager-master-0
      namespace: openshift-kube-controller-manager
      uid: 9e3d6158-8afa-5d65-8b8e-ff0b43572f90
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      nodeName: master-0
      containers:
        - name: main
          image: registry.example.com/kube-controller-manager
    status:
      phase: Running
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: openshift-kube-scheduler
      uid: d2f97f1c-a646-5181-92f7-cbbf155ca825
      creationTimestamp: '2025-09-08T08:00:00Z'
    status:
      phase: Active
  - apiVersion: operator.openshift.io/v1
    kind: KubeScheduler
    metadata:
      name: cluster
      uid: baa32df6-7669-5525-b5d9-5e12043f652e
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      managementState: Managed
    status:
      latestAvailableRevision: 7
      nodeStatuses:
        - nodeName: master-0
          currentRevision: 7
        - nodeName: master-1
          currentRevision: 7
        - nodeName: master-2
          currentRevision: 7
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-scheduler-master-0
      namespace: openshift-kube-scheduler
      uid: 500972c8-7634-5bdb-8e98-ee268c93ea1b
      creationTimestamp: '2025-09-08T08:00:00Z'
    spec:
      nodeName: master-0
      containers:
        - name: main
          image: registry.example.com/kube-scheduler
    status:
      phase: Running
      conditions:
        - type: Ready
          status: 'True'
          lastTransitionTime: '2025-09-08T08:00:00Z'
