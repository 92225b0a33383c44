---
# The base of every scenario. There is no driver: create and destroy start and stop one lab cluster.
prerun: false
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/molecule/default/inventory.yml
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/.collections
    PYTHONPATH: ${MOLECULE_PROJECT_DIRECTORY}/tests:${MOLECULE_PROJECT_DIRECTORY}/.collections
  playbooks:
    create: ../default/create.yml
    destroy: ../default/destroy.yml
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
