"""The kinds that the Insights operator gathers, and where it puts each."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class KeptKind:
    path: str
    """A regular expression for its files, without their ending."""
    api_version: str
    kind: str
    gatherer: str
    """Its name in insights-operator/gathers.json."""
    selection: str | None = None
    """What is kept, if not all."""
    omission: str | None = None
    """What is left out of each object."""
    most: int | None = None
    """The number at which the gatherer stops."""


_CONFIG = "config.openshift.io/v1"
_MACHINE_API = "machine.openshift.io/v1beta1"
_MACHINE_CONFIG = "machineconfiguration.openshift.io/v1"
_ADMISSION = "admissionregistration.k8s.io/v1"
KINDS = (
    KeptKind("config/version", _CONFIG, "ClusterVersion", "version"),
    KeptKind("config/infrastructure", _CONFIG, "Infrastructure", "infrastructures"),
    KeptKind("config/apiserver", _CONFIG, "APIServer", "cluster_apiserver"),
    KeptKind("config/authentication", _CONFIG, "Authentication", "authentication"),
    KeptKind("config/featuregate", _CONFIG, "FeatureGate", "feature_gates"),
    KeptKind("config/image", _CONFIG, "Image", "image"),
    KeptKind("config/ingress", _CONFIG, "Ingress", "ingress"),
    KeptKind("config/network", _CONFIG, "Network", "networks"),
    KeptKind("config/oauth", _CONFIG, "OAuth", "oauths"),
    KeptKind("config/proxy", _CONFIG, "Proxy", "proxies"),
    KeptKind("config/schedulers/[^/]+", _CONFIG, "Scheduler", "schedulers"),
    KeptKind("config/clusteroperator/[^/]+", _CONFIG, "ClusterOperator", "operators"),
    KeptKind("config/node/[^/]+", "v1", "Node", "nodes"),
    KeptKind(
        "config/pod/[^/]+/[^/]+",
        "v1",
        "Pod",
        "operators_pods_and_events",
        "only some pods, mostly those of unhealthy operators",
    ),
    KeptKind(
        "config/persistentvolumes/[^/]+",
        "v1",
        "PersistentVolume",
        "monitoring_persistent_volumes",
        "only the persistent volumes of the monitoring stack",
    ),
    KeptKind("config/pdbs/.+", "policy/v1", "PodDisruptionBudget", "pdbs", most=100),
    KeptKind("config/storage/storageclasses/[^/]+", "storage.k8s.io/v1", "StorageClass", "storage_classes"),
    KeptKind("config/machines/.+", _MACHINE_API, "Machine", "machines"),
    KeptKind("machinesets/.+", _MACHINE_API, "MachineSet", "machine_sets"),
    KeptKind("config/machinehealthchecks/.+", _MACHINE_API, "MachineHealthCheck", "machine_healthchecks"),
    KeptKind(
        "config/controlplanemachinesets/.+",
        "machine.openshift.io/v1",
        "ControlPlaneMachineSet",
        "control_plane_machine_sets",
    ),
    KeptKind("config/machineconfigpools/[^/]+", _MACHINE_CONFIG, "MachineConfigPool", "machine_config_pools"),
    KeptKind(
        "config/machineconfigs/[^/]+",
        _MACHINE_CONFIG,
        "MachineConfig",
        "machine_configs",
        "only some MachineConfigs",
        omission="the files of a MachineConfig",
    ),
    KeptKind(
        "config/mutatingwebhookconfigurations/[^/]+",
        _ADMISSION,
        "MutatingWebhookConfiguration",
        "mutating_webhook_configurations",
    ),
    KeptKind(
        "config/validatingwebhookconfigurations/[^/]+",
        _ADMISSION,
        "ValidatingWebhookConfiguration",
        "validating_webhook_configurations",
    ),
    KeptKind("config/crd/[^/]+", "apiextensions.k8s.io/v1", "CustomResourceDefinition", "crds", "only two CRDs"),
    KeptKind(
        "config/certificatesigningrequests/[^/]+",
        "certificates.k8s.io/v1",
        "CertificateSigningRequest",
        "certificate_signing_requests",
        "only the certificate requests that have no valid certificate",
        omission="the request itself",
    ),
    KeptKind(
        "config/subscriptions/.+",
        "operators.coreos.com/v1alpha1",
        "Subscription",
        "subscriptions",
        omission="the status of a Subscription",
    ),
)
