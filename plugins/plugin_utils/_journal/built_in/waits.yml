---
# Retries that every install logs for a while, and the lines that end them.
format_version: 1
rules:
  # A manifest is tracked by its file name, as the same retry has one wording before 4.9 and two more since.
  - wait: manifest
    label: manifest
    until: bootstrap_finished
    becomes: manifest_never_accepted
    crowd: 2
    match:
      - '^"(?P<subject>[^"]+)": unable to get REST mapping(?: for "[^"]*")?(?:: (?P<reason>.*))?'
      - '^"(?P<subject>[^"]+)": failed to \w+ (?P<needs>[^/ ]+)\S* -n \S*: (?P<reason>the server could not find.*)'
      - '^"(?P<subject>[^"]+)": failed to (?:create|get|update)(?:.*?: (?P<reason>.*))?'
      - '^Failed to create "(?P<subject>[^"]+)" (?P<needs>[^/ ]+)\S* -n \S*: (?P<reason>the server could not find.*)'
      - '^Failed to (?:create|get|get already existing|update status for the) "(?P<subject>[^"]+)"(?:.*?: (?P<reason>.*))?'
      - '^"(?P<subject>[^"]+\.(?:ya?ml|json))": unable to get'
  - resolves: manifest
    match:
      - '^Created "(?P<subject>[^"]+)"'
      - '^Skipped (?:creating )?"(?P<subject>[^"]+)"'
      - '^Updated status for "(?P<subject>[^"]+)"'

  - wait: discovery
    label: API discovery
    until: control_plane_up
    becomes: control_plane_timeout
    match: '\] failed to fetch discovery(?:: (?P<reason>.*))?'
  - resolves: discovery
    match:
      - '^(?:Created|Skipped|Skipped creating|Failed to create) "'
      - '^"[^"]+": (?:unable to get REST mapping|failed to create)'

  - wait: api
    label: the Kubernetes API
    until: api_up
    becomes: control_plane_timeout
    match: 'Still waiting for the Kubernetes API(?:: (?P<reason>.*))?'

  - wait: pod
    label: pod
    until: control_plane_up
    match: 'Pod Status:\s*(?P<subject>[^\s/]+/\S+?)(?:\s+|#011)(?P<reason>(?!Ready\b)[A-Z]\w+)'
  - resolves: pod
    match: 'Pod Status:\s*(?P<subject>[^\s/]+/\S+?)(?:\s+|#011)Ready\b'

  - wait: etcd
    label: etcd
    until: etcd_ready
    becomes: etcd_unhealthy
    match:
      - '^Waiting for etcd cluster'
      - '^etcdctl failed\. Retrying'
      - ' is unhealthy: (?P<reason>failed to .*)'
      - '^Error: +unhealthy cluster'
      - '"msg":"retrying of unary invoker failed".*2379'
  - resolves: etcd
    match: ' is healthy: successfully committed proposal'
    # With a member on each node, as up to 4.3, one healthy member does not make a healthy cluster.
    unless: '//etcd-\d'

  - wait: image
    label: the image pull
    until: node_image_pulled
    becomes: registry_unreachable
    match:
      - '^Pull failed\. Retrying'
      - '^Failed to (?:query|fetch) release image; retrying'

  - wait: availability
    label: the control plane to be available
    until: bootstrap_success
    match: 'polling will continue, last status: (?P<reason>.*)'
  - resolves: availability
    match: '" has been satisfied'

  - wait: cvo_overrides
    label: the CVO overrides to be restored
    until: etcd_handover
    match: 'Trying again to restore CVO overrides'

  - wait: etcd_operator
    label: the etcd operator
    until: etcd_handed_over
    becomes: etcd_unhealthy
    match:
      - 'waiting on condition (?P<reason>EtcdRunningInCluster)'
      - 'Still waiting for the cluster-etcd-operator to bootstrap'

  - resolves: dns_lookup
    match: '^Successfully resolved API_INT_URL (?P<subject>\S+)'
  # An installer that gets as far as waiting has got over whatever ended its earlier runs.
  - resolves: crash
    match: 'Waiting up to \S+ (?:\(until [^)]*\) )?for the Kubernetes API at '
