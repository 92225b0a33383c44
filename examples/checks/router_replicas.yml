---
# A check with a fix. The fix is planned only when fleetward_fixes names router_replicas.
format_version: 1
checks:
  - id: router_replicas
    title: Routers are redundant
    description: With one router, every route is down while that router's node reboots.
    resource:
      api_version: operator.openshift.io/v1
      kind: IngressController
      namespace: openshift-ingress-operator
    applies_to:
      topologies: [HighlyAvailable, HighlyAvailableArbiter, DualReplica]
    when: spec.replicas < `2`
    severity: warning
    message: It runs {spec.replicas} router.
    remedy: Set spec.replicas to 2 or more.
    fix:
      patch: {spec: {replicas: 2}}
    examples:
      - {object: {spec: {replicas: 1}}, matches: true, message: It runs 1 router.}
      - {object: {spec: {replicas: 2}}, matches: false}
      # When the field is not set, the operator chooses a number that fits the cluster.
      - {object: {spec: {}}, matches: false}
