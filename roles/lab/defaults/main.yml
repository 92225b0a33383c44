---
lab_clusters: []
lab_dir: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') | default('.', true) }}/.lab"
