---
# A check that deletes, once fleetward_fixes names evicted_pods. It lists every pod, so on a large cluster give the
# resource a namespace or a label_selector.
format_version: 1
checks:
  - id: evicted_pods
    title: Evicted pods are cleared away
    description: A pod that the kubelet has evicted stays, with its reason, until someone deletes it.
    resource: {api_version: v1, kind: Pod}
    when: status.phase == 'Failed' && status.reason == 'Evicted'
    since: condition(@, 'Ready').lastTransitionTime || status.startTime
    grace_period: 3d
    severity: warning
    message: "It was evicted from {spec.nodeName}: {status.message}"
    remedy: Once you know why, run `oc delete pod {metadata.name} -n {metadata.namespace}`.
    fix:
      delete: true
    examples:
      - object: &evicted
          spec: {nodeName: worker-1}
          status: {phase: Failed, reason: Evicted, message: Memory was low., startTime: 2026-03-01T12:00:00Z}
        now: 2026-03-08T12:00:00Z
        matches: true
        message: "It was evicted from worker-1: Memory was low."
      - {object: *evicted, now: 2026-03-02T12:00:00Z, matches: false}
      - {object: {status: {phase: Failed, reason: DeadlineExceeded}}, matches: false}
