---
# Each is worked out only when someone reads it, so that a fleet's results are not copied for nothing.
fleetward_checks_result: "{{ __fleetward_read | fleetward.openshift._unpacked }}"
crd_fields_result: "{{ __fleetward_read | fleetward.openshift._result_of_one('crd_fields') }}"
machine_labels_result: "{{ __fleetward_read | fleetward.openshift._result_of_one('machine_labels') }}"
installer_pods_result: "{{ __fleetward_read | fleetward.openshift._result_of_one('installer_pods') }}"
