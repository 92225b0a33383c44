---
crd_fields_required:
  - MachineConfig.spec.config.passwd
