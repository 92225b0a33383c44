---
# An empty List says that there are no such objects. A kind with no file would be reported as not collected.
apiVersion: v1
kind: PersistentVolumeList
items: []
---
apiVersion: v1
kind: PersistentVolumeClaimList
items: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfigurationList
items: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfigurationList
items: []
---
apiVersion: apiregistration.k8s.io/v1
kind: APIServiceList
items: []
---
apiVersion: apiserver.openshift.io/v1
kind: APIRequestCountList
items: []
---
apiVersion: batch/v1
kind: JobList
items: []
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequestList
items: []
---
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSetList
items: []
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheckList
items: []
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSetList
items: []
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSourceList
items: []
---
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlanList
items: []
---
apiVersion: operators.coreos.com/v1alpha1
kind: SubscriptionList
items: []
