---
# A custom credential type for AWX: one kubeconfig with a context for each cluster. Hosts then set fleetward_context.
name: Fleet kubeconfig
kind: cloud
inputs:
  fields:
    - id: kubeconfig
      label: Kubeconfig
      type: string
      secret: true
      multiline: true
  required: [kubeconfig]
injectors:
  file:
    template: "{{ kubeconfig }}"
  env:
    KUBECONFIG: "{{ tower.filename }}"
