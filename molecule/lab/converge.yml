---
- name: Converge
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start a cluster with one object of a kind that the lab does not know
      ansible.builtin.import_role:
        name: fleetward.openshift.lab
        tasks_from: create
      vars:
        lab_clusters:
          - name: prod-gcp
            kubernetes_version: 1.25
            objects:
              - apiVersion: operator.openshift.io/v1
                kind: IngressController
                metadata: {name: default, namespace: openshift-ingress-operator}
                status: {availableReplicas: 1}
