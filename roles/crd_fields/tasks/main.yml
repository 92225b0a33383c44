---
- name: Check CRD fields and manifests
  tags: crd_fields
  connection: local
  module_defaults:
    group/fleetward.openshift.cluster: "{{ lookup('fleetward.openshift._connection') }}"
  fleetward.openshift.crd_field_info:
    fields: "{{ crd_fields_required }}"
    manifests: "{{ crd_fields_manifests }}"
    exclude: "{{ crd_fields_exclude }}"
    render: "{{ crd_fields_render }}"
    render_deadline: "{{ crd_fields_render_deadline }}"
    verify: "{{ crd_fields_verify }}"
    namespace: "{{ crd_fields_namespace }}"
    crd_files: "{{ crd_fields_crd_files }}"
    next_crd_files: "{{ crd_fields_next_crd_files }}"
    target_version: "{{ fleetward_target_version | default(omit) }}"
    kubernetes_version: "{{ crd_fields_kubernetes_version }}"
  register: crd_fields_result
