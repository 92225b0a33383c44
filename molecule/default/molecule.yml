---
# Only starts and stops the lab. The roles' scenarios borrow its playbooks and its inventory.
scenario:
  test_sequence: [create, destroy]
