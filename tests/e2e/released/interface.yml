---
# The options of each module and the variables of each role in release 0.1.0. Nothing may be taken out or changed.
connection: &connection
  api_key: {type: str}
  ca_cert: {type: path, aliases: [ssl_ca_cert]}
  client_cert: {type: path, aliases: [cert_file]}
  client_key: {type: path, aliases: [key_file]}
  cluster_id: {type: str}
  context: {type: str}
  deadline: {type: raw, default: 300s}
  host: {type: str}
  kubeconfig: {type: raw}
  no_proxy: {type: str}
  proxy: {type: str}
  request_timeout: {type: raw, default: 30s}
  validate_certs: {type: bool, aliases: [verify_ssl]}

modules:
  backup_restore:
    <<: *connection
    approved: {type: raw}
    approved_max_age: {type: raw, default: 24h}
    backup_dir: {type: path}
    frozen: {type: raw, default: false}
    max_changes: {type: int, default: 500}
    src: {type: path, required: true}
  cluster_info:
    <<: *connection
    health: {type: bool, default: false}
  crd_field_info:
    <<: *connection
    crd_files: {type: raw}
    fields: {type: list, elements: raw}
    kubernetes_version: {type: str}
    manifests: {type: raw}
    namespace: {type: str, default: default}
    verify: {type: bool, default: false}
  fleet_report:
    dir: {type: str}
    fail_on: {type: str}
    full_stats: {type: bool, default: false}
    merge: {type: bool, default: false}
    merge_from: {type: list, elements: str, default: []}
    previous: {type: str}
    protect: {type: list, elements: raw, default: []}
    run: {type: str, default: audit}
  installer_pod_info:
    <<: *connection
    keep_failed: {type: bool, default: false}
    keep_revisions: {type: int}
    keep_younger_than: {type: raw, default: 1h}
    namespaces: {type: list, elements: str, default: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd], choices: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd]}
    select: {type: str}
  installer_pod_prune:
    <<: *connection
    approved: {type: raw}
    approved_max_age: {type: raw, default: 24h}
    backup_dir: {type: path}
    frozen: {type: raw, default: false}
    keep_failed: {type: bool, default: false}
    keep_revisions: {type: int}
    keep_younger_than: {type: raw, default: 1h}
    max_changes: {type: int, default: 500}
    namespaces: {type: list, elements: str, default: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd], choices: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd]}
    select: {type: str}
  journal_info:
    exclude: {type: raw}
    extra_rules: {type: raw}
    grace_period: {type: raw, default: 15m}
    include: {type: raw}
    max_expanded_mib: {type: int, default: 4096}
    max_lines: {type: int, default: 2000}
    path: {type: str, required: true}
    show: {type: bool, default: false}
    where: {type: str}
  journal_watch:
    background: {type: bool, default: false}
    client_cert: {type: str}
    client_key: {type: str}
    cursor: {type: str}
    directory: {type: str}
    exclude: {type: raw}
    extra_rules: {type: raw}
    gateway: {type: str}
    grace_period: {type: raw, default: 15m}
    include: {type: raw}
    max_lines: {type: int, default: 2000}
    poll_interval: {type: raw, default: 2s}
    save_to: {type: str}
    server_cert: {type: str}
    status_interval: {type: raw, default: 1m}
    timeout: {type: raw, default: 90m}
    units: {type: list, elements: str, default: [node-image-pull.service, release-image.service, release-image-pivot.service, crio-configure.service, crio.service, kubelet.service, bootkube.service]}
    where: {type: str}
  machine_label:
    <<: *connection
    approved: {type: raw}
    approved_max_age: {type: raw, default: 24h}
    backup_dir: {type: path}
    frozen: {type: raw, default: false}
    label_selectors: {type: list, elements: str, default: []}
    mappings: {type: dict, default: {}}
    max_changes: {type: int, default: 500}
    overwrite: {type: bool, default: false}
    select: {type: str}
  machine_label_info:
    <<: *connection
    label_selectors: {type: list, elements: str, default: []}
    mappings: {type: dict, default: {}}
    overwrite: {type: bool, default: false}
    select: {type: str}

# Each default as a play sees it.
roles:
  bootstrap_journal:
    bootstrap_journal_path: null
    bootstrap_journal_show: true
    bootstrap_journal_max_expanded_mib: 4096
    bootstrap_journal_grace_period: 15m
    bootstrap_journal_include: []
    bootstrap_journal_exclude: []
    bootstrap_journal_where: null
    bootstrap_journal_extra_rules: []
    bootstrap_journal_max_lines: 2000
    bootstrap_journal_units: null
    bootstrap_journal_directory: null
    bootstrap_journal_cursor: null
    bootstrap_journal_timeout: 90m
    bootstrap_journal_poll_interval: 2s
    bootstrap_journal_status_interval: 1m
    bootstrap_journal_save_to: null
    bootstrap_journal_gateway: null
    bootstrap_journal_client_cert: null
    bootstrap_journal_client_key: null
    bootstrap_journal_server_cert: null
  crd_fields:
    crd_fields_required: [MachineConfig.spec.config.passwd]
    crd_fields_manifests: []
    crd_fields_verify: false
    crd_fields_namespace: default
    crd_fields_crd_files: []
    crd_fields_kubernetes_version: null
  fleet_report:
    fleet_report_dir: null
    fleet_report_fail_on: error
    fleet_report_run: audit
    fleet_report_previous: null
    fleet_report_merge: false
    fleet_report_merge_from: []
    fleet_report_full_stats: false
  installer_pods:
    installer_pods_keep_revisions: null
    installer_pods_keep_younger_than: 1h
    installer_pods_keep_failed: false
    installer_pods_namespaces: null
    installer_pods_select: null
    installer_pods_max_changes: null
    installer_pods_approved: null
    installer_pods_approved_max_age: null
    installer_pods_backup_dir: null
  machine_labels:
    machine_labels_overwrite: false
    machine_labels_mappings: {}
    machine_labels_select: null
    machine_labels_label_selectors: []
    machine_labels_max_changes: null
    machine_labels_approved: null
    machine_labels_approved_max_age: null
    machine_labels_backup_dir: null
