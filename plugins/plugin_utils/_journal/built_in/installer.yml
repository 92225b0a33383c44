---
# How a run of openshift-install fails before there is a node: in its assets, or in the platform's infrastructure.
# The installer's messages start with their level, whichever way they were saved. These rules are tried before those of
# causes.yml, whose advice is about a node.
format_version: 1
rules:
  # The gather that follows a timeout often fails too, and its errors say nothing about the install.
  - cause: gather_failed
    rank: 190
    fallback: true
    quotes: true
    summary: The logs could not be gathered
    remedy: >-
      Check that the bootstrap node runs and that ssh core@NODE works from here. Then run openshift-install gather
      bootstrap with --bootstrap ADDRESS, --master ADDRESS and --key FILE.
    source: &installer '^(?:installer)?$'
    also: &error '^(?:ERROR|FATAL) '
    match:
      - 'Attempted to gather debug logs'
      - 'Attempted to analyze the debug logs'
      - 'ailed to (?:gather|pull) (?:VM console|bootstrap logs|log file)'
      - 'failed to connect to the bootstrap machine'
      - 'failed to create SSH client'
      - 'failed to run remote command'
      - 'failed to get bootstrap and control plane host addresses'
      - 'ust provide (?:both )?bootstrap host address'
      - 'bootstrap host address and at least one control plane host address must be provided'
      - 'Invalid log bundle or the bootstrap machine could not be reached'
      - 'could not (?:open|decompress) the gather bundle'
  - noise: gather_of_consoles
    match:
      - '^INFO Failed to gather (?:VM console|Cluster API)'
      - '^INFO Skipping VM console'

  - cause: cloud_quota
    rank: 4
    quotes: true
    summary: A limit of the platform is reached
    remedy: >-
      Raise the limit that the error names, free what earlier installs left, or choose another region or a smaller
      machine type. If anything was created, run openshift-install destroy cluster before you try again.
    source: *installer
    also: '^(?:ERROR|FATAL|Error:) '
    unless: &rate_limit 'RequestLimitExceeded|[Rr]ateLimitExceeded|isk quota exceeded'
    match: &quota
      - 'MissingQuota'
      - 'LimitExceeded'
      - 'TooMany(?:Buckets|LoadBalancers|HostedZones|TargetGroups)'
      - 'Insufficient\w*Capacity'
      - 'uota ?[Ee]xceeded'
      - 'QUOTA_EXCEEDED'
      - "Quota '\\w+' exceeded"
      - 'xceed(?:s|ed|ing)? (?:[\w-]+ ){0,6}[Qq]uota'
      - 'over (?:the |its |your )?quota'
      - 'OverQuota'
      - 'LimitReached'
      - 'ZONE_RESOURCE_POOL_EXHAUSTED'
      - 'does not have enough resources available to fulfill the request'
      - 'AllocationFailed'
      - 'the required number of resources \(\d+\) is more than'

  - cause: cloud_credentials
    rank: 6
    quotes: true
    summary: The platform refuses the account
    remedy: >-
      Check the credentials that openshift-install finds for this platform, that they have not expired, and that the
      account has every permission that the platform's install guide lists.
    source: *installer
    also: *error
    unless: 'Cluster operator |(?:Degraded|Available): |:6443|docker://|pullSecret|[Rr]ateLimitExceeded'
    match: &refused
      # AWS
      - 'credentials insufficient for performing'
      - 'AWS credentials (?:cannot be used|provided by)'
      - 'InvalidClientTokenId'
      - 'SignatureDoesNotMatch'
      - 'ExpiredToken'
      - 'AuthFailure'
      - 'AccessDenied'
      - 'UnauthorizedOperation'
      - 'NoCredentialProviders'
      - 'is not authorized to perform'
      - 'PendingVerification'
      - 'OptInRequired'
      - 'account is currently blocked'
      # Azure
      - 'AADSTS\d'
      - 'AuthorizationFailed'
      - 'AuthorizationPermissionMismatch'
      - 'Authorization_RequestDenied'
      - 'InvalidAuthenticationToken'
      - 'RequestDisallowedByPolicy'
      - 'SubscriptionNotFound'
      # Google Cloud
      - 'googleapi: Error 40[13]'
      - 'oauth2: cannot fetch token'
      - 'PERMISSION_DENIED'
      - 'code = (?:PermissionDenied|Unauthenticated)'
      - 'required services are not enabled'
      # OpenStack, vSphere, IBM Cloud, Nutanix, oVirt and libvirt
      - 'Authentication failed'
      - 'request you have made requires authentication'
      - 'clouds\.ya?ml'
      - 'Cannot complete login'
      - 'Permission to perform this operation was denied'
      - 'NoPermission'
      - 'Provided API key could not be found'
      - 'nvalid (?:\w+ )?credentials'
      - 'Error during SSO authentication'
      - 'libvirt.*(?:Permission denied|authentication (?:failed|unavailable))'
      # Any platform
      - '(?:creating|getting|loading|failed to (?:get|create|load)) (?:\w+ ){0,2}session: (?!.*(?:dial tcp|x509: ))'
      - '(?:failed|unable) to (?:get|load|retrieve|refresh|find|validate) (?:\w+ ){0,2}credentials'
      - 'failed to generate asset "Platform (?:Credentials|Permissions) Check"(?!.*(?:dial tcp|x509: ))'

  # Cluster API's controllers retry for ever, and only at debug level. Their reason counts once the installer gives up.
  - cause: cloud_quota
    quotes: true
    lasting: grace_period
    phase: infrastructure
    source: *installer
    also: &controller '^DEBUG .*(?:Reconciler error|[Ff]ailed to (?:create|reconcile|run))'
    unless: *rate_limit
    match: *quota
  - cause: cloud_credentials
    quotes: true
    lasting: grace_period
    phase: infrastructure
    source: *installer
    also: *controller
    match: *refused

  # These have the ids of a node's faults, with advice for the machine that runs the installer.
  - cause: disk_full
    quotes: true
    remedy: Free space in the install folder, in /tmp and in ~/.cache, or on the hypervisor if the error names that.
    source: *installer
    also: &before_any_node
      - 'failed to (?:fetch|generate asset|load asset|write asset|create cluster)'
      - '^(?:ERROR|FATAL) \W*Error:? '
    unless: &not_an_error '^(?:DEBUG|INFO|WARNING) |Cluster operator |^Error'
    match: 'o space left on device'
  - cause: untrusted_certificate
    quotes: true
    summary: The machine that runs openshift-install does not trust a certificate
    remedy: >-
      Add the CA of the platform, proxy or registry to this machine's trust store, and use the name that the
      certificate is for. The cluster needs the same CA in additionalTrustBundle.
    source: *installer
    also: *before_any_node
    unless: *not_an_error
    match: 'x509: (?:certificate (?:signed by|is valid for|is not|relies on)|cannot validate|“)'
  - cause: dns_lookup
    rank: 20
    remedy: Look the name up on the machine that runs openshift-install, and check its resolver and proxy settings.
    source: *installer
    also: *before_any_node
    unless: *not_an_error
    match: 'dial tcp: lookup (?P<subject>[\w.-]+)'
  - cause: registry_auth
    quotes: true
    remedy: Put a current pull secret that covers this registry in install-config.yaml, and run the command again.
    source: *installer
    also: *before_any_node
    unless: *not_an_error
    match:
      - 'unauthorized: '
      - 'no basic auth credentials'
  - cause: image_not_found
    quotes: true
    source: *installer
    also: *before_any_node
    unless: *not_an_error
    match: 'manifest unknown'

  - cause: install_config_invalid
    rank: 42
    phase: assets
    gives_up: true
    quotes: true
    summary: The install's configuration is refused
    remedy: >-
      Correct what the error names in install-config.yaml or agent-config.yaml, and run the command again.
      openshift-install explain installconfig lists the fields.
    source: *installer
    unless: &not_failed '^(?:DEBUG|INFO|WARNING) '
    match:
      - 'failed to load asset \\*"(?:Install Config|Agent Config|Agent Hosts|Image-based [^"]*Config)'
      - 'failed to (?:create|load) install config'
      - 'failed to unmarshal (?:install|agent)-config'
      - 'invalid "install-config\.yaml" file'
      - 'invalid install[ -]config'
      - 'invalid (?:Agent Config|Hosts) configuration'
      - 'failed to generate asset "(?:Agent Hosts|Agent Config|NMState Config)"'
      - 'missing rendezvousIP'
      # A field that is checked against the platform is refused by a later asset.
      - 'failed to generate asset .*?\b(?:platform|baseDomain|controlPlane|compute|networking|metadata)[^\s:]*:
        (?:(?:Invalid|Required|Unsupported|Duplicate) value|Not found|Forbidden)'

  # Terraform prints its reasons, and then the installer says only that Terraform failed.
  - cause: infrastructure_not_ready
    rank: 44
    phase: infrastructure
    gives_up: true
    fallback: true
    quotes: true
    summary: The infrastructure could not be created
    remedy: >-
      Look up the resource that the error names in the platform's console or event log, and read the debug lines
      before the error in .openshift_install.log. Run openshift-install destroy cluster before you try again.
    source: *installer
    match:
      - '^(?:ERROR|FATAL) \W*Error: (?!Error applying plan:$)'
      - '^(?:ERROR|FATAL) .*\* (?:module|provider|data|aws_|libvirt_|openstack_)\S*: '
  - cause: infrastructure_not_ready
    rank: 46
    phase: infrastructure
    gives_up: true
    fallback: true
    quotes: true
    source: *installer
    unless: *not_failed
    match:
      - 'failed to generate asset "Cluster"(?!: cluster cannot be created with)'
      - 'failed to create cluster: '
      - '(?:failed to|failure) (?:apply|applying|run|execute|initialize)(?: using)? [Tt]erraform'
      - 'infrastructure (?:was|is) not ready'
      - 'machines (?:were not provisioned|are not ready)'
      - 'failed to provision control-plane machines'
      - 'failed (?:during (?:pre-provisioning|post-machine)|provisioning resources|preparing ignition data)'
      - 'failed to run cluster api system'
  - cause: infrastructure_not_ready
    rank: 48
    phase: infrastructure
    lasting: grace_period
    quotes: true
    summary: A Cluster API controller keeps failing
    source: *installer
    match: '^DEBUG .*"Reconciler error" err='
  - cause: infrastructure_not_ready
    rank: 43
    phase: infrastructure
    gives_up: true
    quotes: true
    summary: The bootstrap node could not be removed
    remedy: >-
      Run openshift-install destroy bootstrap, or remove the node by hand. Then go on with openshift-install wait-for
      install-complete.
    source: *installer
    also: *error
    match:
      - 'error destroying bootstrap resources'
      - 'Terraform destroy: '
      - 'terraform destroy: '
      - 'failed to delete bootstrap machine'
      - 'failed during the destroy bootstrap hook'
  - cause: infrastructure_not_ready
    rank: 58
    lasting: grace_period
    until: complete
    quotes: true
    summary: A bare-metal host cannot be provisioned
    remedy: Check the host's BMC address and credentials, its boot MAC address and its root device hints.
    source: *installer
    match: '^WARNING +baremetalhost: \S+ [\w ]*error: '

  - cause: asset_failed
    rank: 47
    phase: assets
    gives_up: true
    fallback: true
    quotes: true
    summary: An asset cannot be made or loaded
    remedy: >-
      Put right what the error names on the machine that runs openshift-install, and run the command again. If the
      folder holds another install's files, start in a new, empty one.
    source: *installer
    unless: *not_failed
    match:
      - 'failed to (?:generate|load) asset'
      - '^(?:ERROR|FATAL) failed to fetch [A-Z]'
      - 'failed to unmarshal state file'
      - 'failed to create asset store'
  - cause: asset_failed
    rank: 48
    phase: assets
    fallback: true
    quotes: true
    source: *installer
    also: *error
    match: 'failed to write asset '
  - cause: asset_failed
    rank: 180
    phase: assets
    fallback: true
    quotes: true
    summary: The folder lacks the files of an install
    remedy: Give --dir the folder in which the install's assets were created.
    source: *installer
    also: *error
    match:
      - 'loading kubeconfig: '
      - 'No cluster installation directory found'
      - 'metadata\.json: no such file'
  - cause: infrastructure_not_ready
    rank: 170
    phase: infrastructure
    fallback: true
    quotes: true
    source: *installer
    also: *error
    match: 'erraform'

  # Debug lines tell of retries and dumps, in any words. Only the reason why the API is down can name a node's fault.
  - noise: installer_debug
    match: '^DEBUG '
    unless: 'Still waiting for the Kubernetes API'
