---
requires_ansible: ">=2.16.0"

action_groups:
  cluster:
    - backup_restore
    - cluster_info
    - crd_field_info
    - installer_pod_info
    - installer_pod_prune
    - machine_label
    - machine_label_info

# Routed here, the action plugin is imported once, before Ansible forks its workers.
plugin_routing:
  action:
    backup_restore:
      redirect: fleetward.openshift._cluster
    cluster_info:
      redirect: fleetward.openshift._cluster
    crd_field_info:
      redirect: fleetward.openshift._cluster
    installer_pod_info:
      redirect: fleetward.openshift._cluster
    installer_pod_prune:
      redirect: fleetward.openshift._cluster
    machine_label:
      redirect: fleetward.openshift._cluster
    machine_label_info:
      redirect: fleetward.openshift._cluster
