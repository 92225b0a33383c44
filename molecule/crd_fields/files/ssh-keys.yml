---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 99-worker-ssh
spec:
  osImageUrl: misspelled
  config:
    passwd:
      users:
        - name: core
          sshAuthorizedKeys: [ssh-ed25519 AAAA]
