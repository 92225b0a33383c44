"""Where each provider's spec holds a Machine's type, region and zone. A new provider is one more row."""

from __future__ import annotations

from dataclasses import dataclass

INSTANCE_TYPE = "machine.openshift.io/instance-type"
REGION = "machine.openshift.io/region"
ZONE = "machine.openshift.io/zone"
COLUMN_LABELS = {"Type": INSTANCE_TYPE, "Region": REGION, "Zone": ZONE}


@dataclass(frozen=True, slots=True)
class Provider:
    platform: str
    """Its name in the Infrastructure resource."""
    kind: str
    instance_type: str | None = None
    region: str | None = None
    zone: str | None = None

    @property
    def expressions(self) -> dict[str, str]:
        """JMESPath on `spec.providerSpec.value`, by label. A label that only the cloud knows has none."""
        sources = {INSTANCE_TYPE: self.instance_type, REGION: self.region, ZONE: self.zone}
        return {label: source for label, source in sources.items() if source}


PROVIDERS = (
    Provider("AWS", "AWSMachineProviderConfig", "instanceType", "placement.region", "placement.availabilityZone"),
    Provider("AlibabaCloud", "AlibabaCloudMachineProviderConfig", "instanceType", "regionId", "zoneId"),
    Provider("Azure", "AzureMachineProviderSpec", "vmSize", "location", "zone"),
    Provider("BareMetal", "BareMetalMachineProviderSpec"),
    Provider("GCP", "GCPMachineProviderSpec", "machineType", "region", "zone"),
    Provider("IBMCloud", "IBMCloudMachineProviderSpec", "profile", "region", "zone"),
    Provider("KubeVirt", "KubevirtMachineProviderSpec"),
    Provider("Nutanix", "NutanixMachineProviderConfig"),
    Provider("OpenStack", "OpenstackProviderSpec", "flavor", None, "availabilityZone"),
    Provider("PowerVS", "PowerVSMachineProviderConfig", "systemType || sysType"),
    Provider("VSphere", "VSphereMachineProviderSpec"),
    Provider("oVirt", "OvirtMachineProviderSpec"),
)

_BY_KIND = {provider.kind.lower(): provider for provider in PROVIDERS}
_BY_PLATFORM = {provider.platform.lower(): provider for provider in PROVIDERS}


def provider_of(kind: str | None, platform: str | None) -> Provider | None:
    """A kind that we do not know gets no provider: its fields may mean something else than the platform's do."""
    return _BY_KIND.get(kind.lower()) if kind else _BY_PLATFORM.get((platform or "").lower())
