---
- name: Check CRD fields
  tags: crd_fields
  connection: local
  module_defaults:
    group/fleetward.openshift.cluster: >-
      {{ fleetward_connection | default({}) | fleetward.openshift._target(
           kubeconfig=fleetward_kubeconfig | default(none), context=fleetward_context | default(none)) }}
  fleetward.openshift.crd_field_info:
    fields: "{{ crd_fields_required }}"
  register: crd_fields_result
