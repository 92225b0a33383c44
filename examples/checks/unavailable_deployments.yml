---
# A condition that counts only after it has lasted. The platform's own namespaces are left to the built-in checks.
format_version: 1
checks:
  - id: unavailable_deployments
    title: Applications' Deployments are available
    resource: {api_version: apps/v1, kind: Deployment}
    when: >-
      condition(@, 'Available').status == 'False'
      && !starts_with(metadata.namespace, 'openshift-')
    since: condition(@, 'Available').lastTransitionTime
    grace_period: 15m
    severity: error
    message: "{status.availableReplicas || `0`} of its {spec.replicas} replicas are available."
    remedy: Run `oc describe deployment {metadata.name} -n {metadata.namespace}`, and look at its pods' events.
    examples:
      - object: &down
          metadata: {name: web, namespace: shop}
          spec: {replicas: 3}
          status:
            conditions: [{type: Available, status: "False", lastTransitionTime: 2026-03-01T12:00:00Z}]
        now: 2026-03-01T12:20:00Z
        matches: true
        message: 0 of its 3 replicas are available.
      - {object: *down, now: 2026-03-01T12:05:00Z, matches: false}
      - object:
          <<: *down
          metadata: {name: console, namespace: openshift-console}
        matches: false
