---
- name: Start the lab's clusters
  run_once: true  # noqa: run-once[task]
  fleetward.openshift._lab:
    state: present
    lab_dir: "{{ lab_dir }}"
    lab_clusters: "{{ lab_clusters }}"
  register: lab_result
