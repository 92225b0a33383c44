---
format_version: 1
checks:
  - id: router_replicas
    title: Routers are redundant
    resource: {api_version: operator.openshift.io/v1, kind: IngressController}
    when: spec.replicas < `2`
    message: It runs {spec.replicas} router.
    remedy: Set spec.replicas to 2 or more.
    fix:
      patch: {spec: {replicas: 2}}
    examples:
      - {object: {spec: {replicas: 1}}, matches: true}
      - {object: {spec: {replicas: 2}}, matches: false}
