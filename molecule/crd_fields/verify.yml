---
- name: Verify
  hosts: openshift_clusters
  gather_facts: false
  vars:
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    manifest: "{{ playbook_dir }}/files/ssh-keys.yml"
  tasks:
    - name: Check the default field, and prove a manifest with a dry run
      ansible.builtin.import_role:
        name: fleetward.openshift.crd_fields
      vars:
        fleetward_kubeconfig: "{{ lab_dir }}/prod-gcp/kubeconfig"
        crd_fields_manifests: "{{ manifest }}"
        crd_fields_verify: true

    - name: Really create the manifest, which would conflict had the dry run stored it
      ansible.builtin.uri:
        url: "{{ lab_url }}/apis/machineconfiguration.openshift.io/v1/machineconfigs"
        method: POST
        body: "{{ lookup('ansible.builtin.file', manifest) | from_yaml }}"
        body_format: json
        status_code: 201
        ca_path: "{{ lab_ca }}"
        headers: "{{ lab_headers }}"
      register: created

    - name: Expect the server to have kept and dropped what the role said
      ansible.builtin.assert:
        that:
          - crd_fields_result.fields | map(attribute='verdict') == ['preserved']
          - created.json.spec.config.passwd.users[0].name == 'core'
          - crd_fields_result.manifests[0].verified
          - problems | map(attribute='path') == ['spec.osImageUrl']
          - problems[0].line == 7 and problems[0].suggestion == 'osImageURL'
          - created.json.spec | list == ['config']
      vars:
        problems: "{{ crd_fields_result.manifests[0].problems }}"
