---
# The base of every scenario. There is no driver: create and destroy start and stop one lab cluster.
prerun: false
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/_lab/inventory.yml
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/.collections
    PYTHONPATH: ${MOLECULE_PROJECT_DIRECTORY}/tests
  playbooks:
    create: ../_lab/create.yml
    destroy: ../_lab/destroy.yml
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
