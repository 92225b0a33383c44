---
# The role needs no cluster, so create and destroy look after a real journal instead of the lab.
ansible:
  playbooks:
    create: create.yml
    destroy: destroy.yml
