---
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: default, namespace: openshift-ingress-operator}
spec: {replicas: 1}
---
# The check must leave this one alone.
apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: internal, namespace: openshift-ingress-operator}
spec: {replicas: 3}
