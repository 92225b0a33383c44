"""What to do about the known reasons for which an operator says Upgradeable=False."""

from __future__ import annotations

# An operator joins its controllers' reasons with underscores and colons, so each key is looked for inside the reason.
_BY_REASON = {
    "PoolUpdating": "Wait until the pools have updated; `oc get machineconfigpools` shows how far they are.",
    "DegradedPool": "Repair the degraded pool that `oc get machineconfigpools` shows.",
    "RestrictedFeatureGates": (
        "A feature set such as TechPreviewNoUpgrade cannot be taken back (`oc get featuregate cluster -o yaml`)."
        " Move the workloads to a new cluster."
    ),
    "IncompatibleOperatorsInstalled": (
        "Update the operators that are named to versions that support the next OpenShift release, or remove them."
        " `oc get subscriptions.operators.coreos.com -A` shows their channels."
    ),
    "OpenShiftSDNConfigured": "Migrate the network to OVN-Kubernetes; see `oc get network.config cluster -o yaml`.",
    "ClusterOnCgroupV1": "Set spec.cgroupMode to v2 with `oc edit nodes.config cluster`. That reboots every node.",
    "MissingUpgradeableAnnotation": (
        "Prepare the cloud credentials that the next release needs. Then set the annotation"
        " cloudcredential.openshift.io/upgradeable-to with `oc edit cloudcredential cluster`."
    ),
    "KubeletMinorVersion": (
        "Bring the kubelets up to the control plane's version. `oc get nodes` shows their versions, and"
        " `oc get machineconfigpools` the pool that is behind."
    ),
    "UnsupportedConfigOverrides": (
        "Remove spec.unsupportedConfigOverrides from the operator's own resource, once you know why it was set."
    ),
}


def advice_for(reason: str) -> str:
    known = [advice for key, advice in _BY_REASON.items() if key in reason]
    return " ".join(known) or "Do what the message asks for before the next minor update."
