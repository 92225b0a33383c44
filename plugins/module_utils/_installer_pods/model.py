"""Installer pods and their operators, reduced to what the policy needs."""

OPERATOR_KINDS = {
    "openshift-kube-apiserver": "KubeAPIServer",
    "openshift-kube-controller-manager": "KubeControllerManager",
    "openshift-kube-scheduler": "KubeScheduler",
    "openshift-etcd": "Etcd",
}
