---
all:
  vars:
    lab_dir: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/lab"
    # What a verify play needs to read the server with ansible.builtin.uri.
    lab_state: "{{ lookup('ansible.builtin.file', lab_dir ~ '/prod-gcp/state.json') | from_json }}"
    lab_url: https://127.0.0.1:{{ lab_state.ports[0] }}
    lab_ca: "{{ lab_dir }}/prod-gcp/ca.crt"
    lab_headers:
      Authorization: Bearer {{ lab_state.tokens.admin }}
    fleetward_report_dir: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/report"

openshift_clusters:
  hosts:
    prod-gcp:
      fleetward_kubeconfig: "{{ lab_dir }}/prod-gcp/remediator.kubeconfig"
