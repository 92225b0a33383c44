---
# Each is worked out only when someone reads it, so that a fleet's results are not copied for nothing.
crd_fields_result: "{{ checks_result | fleetward.openshift._result_of_one('crd_fields') }}"
machine_labels_result: "{{ checks_result | fleetward.openshift._result_of_one('machine_labels') }}"
installer_pods_result: "{{ checks_result | fleetward.openshift._result_of_one('installer_pods') }}"
