---
# The three ways to name a cluster by hand.
openshift_clusters:
  hosts:
    prod-east:
      fleetward_kubeconfig: ~/clusters/prod-east/auth/kubeconfig
    staging:
      fleetward_context: staging  # In KUBECONFIG, or else ~/.kube/config.
    edge:
      fleetward_connection:
        host: "{{ lookup('ansible.builtin.env', 'EDGE_SERVER') }}"
        api_key: "{{ lookup('ansible.builtin.env', 'EDGE_TOKEN') }}"
        ca_cert: ~/clusters/edge-ca.crt
