---
# What fleetward_checks=health reads. Apply with: oc apply -f audit.yml -f health.yml
# `make generated` writes this file from the catalogue of checks.
apiVersion: v1
kind: List
items: []
