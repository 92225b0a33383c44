---
# An object that must not exist. The account needs the right to get this one Secret, whose data is never shown.
# There is no fix: without another cluster administrator, deleting kubeadmin locks everyone out.
format_version: 1
checks:
  - id: kubeadmin_present
    title: The installer's kubeadmin user is removed
    description: kubeadmin is a cluster administrator whose password is shared and never changes.
    resource: {api_version: v1, kind: Secret, namespace: kube-system, name: kubeadmin}
    when: "`true`"
    since: metadata.creationTimestamp
    grace_period: 1d
    severity: warning
    message: The kubeadmin user from the installation on {metadata.creationTimestamp} can still log in.
    remedy: >-
      Give cluster-admin to a user of your identity provider, log in as that user, and run
      `oc delete secret kubeadmin -n kube-system`.
    examples:
      - {object: {metadata: {creationTimestamp: 2026-01-05T09:00:00Z}}, now: 2026-03-01T12:00:00Z, matches: true}
      - {object: {metadata: {creationTimestamp: 2026-03-01T09:00:00Z}}, now: 2026-03-01T12:00:00Z, matches: false}
