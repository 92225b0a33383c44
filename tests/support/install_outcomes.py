"""How runs of openshift-install end, made up from the shapes of its messages: (cause, phase, console output)."""


def asset(name, error):
    return f'FATAL failed to fetch Cluster: failed to fetch dependency of "Cluster": failed to generate asset "{name}": {error}'  # noqa: E501


def config(error):
    return f'ERROR failed to fetch Metadata: failed to load asset "Install Config": {error}'


def cluster(error):
    return f'ERROR failed to fetch Cluster: failed to generate asset "Cluster": failed to create cluster: {error}'


def terraform(error):
    place = "ERROR \nERROR   on ../../tmp/openshift-install-1/main.tf line 7, in resource:"
    return f"ERROR \nERROR Error: {error}\n{place}\n{cluster('failed to apply Terraform: exit status 1')}"


def controller(error):
    retry = f'DEBUG E0311 09:00:00.1 1 controller.go:1] "Reconciler error" err="{error}" controller="awsmachine"'
    return f"{retry}\n{cluster('control-plane machines were not provisioned within 15m0s: deadline exceeded')}"


def condition(message):
    unmet = f'WARNING Condition VpcReady has status: "False", reason: "Failed", message: "{message}"'
    return f"{unmet}\n{cluster('infrastructure was not ready within 15m0s')}"


def degraded(operator, message):
    return f"ERROR Cluster operator {operator} Degraded is True with Error: {message}"


def not_initialized(*conditions, operators="operators authentication, console are"):
    return "\n".join([*conditions, f"ERROR failed to initialize the cluster: Cluster {operators} not available"])


NO_API = "ERROR Bootstrap failed to complete: EOF\nERROR Failed waiting for Kubernetes API. This error usually happens"
NO_BOOTSTRAP = "ERROR Bootstrap failed to complete: timed out waiting for the condition"
NO_SSH = "ERROR Attempted to gather debug logs after installation failure: failed to create SSH client: i/o timeout"
AGENT_TIMEOUT = "ERROR Bootstrap failed to complete: : bootstrap process timed out: context deadline exceeded"
INSUFFICIENT = "WARNING Host m-0: updated status from discovering to insufficient (Require at least 16.00 GiB RAM)"
NO_ROUTE = degraded("authentication", 'Get "https://oauth-openshift.apps.a.example.com/healthz": dial tcp: lookup a')
NO_WORKERS = "ERROR ReadyIngressNodesAvailable: Got 0 worker nodes, 3 master nodes"
NO_ROUTER = degraded("ingress", "DeploymentAvailable=False (DeploymentUnavailable)")
NO_POD_NETWORK = degraded("etcd", 'NodeControllerDegraded: node "m-0" not ready because NetworkPluginNotReady')

OUTCOMES = [
    ("install_config_invalid", "assets", config('invalid "install-config.yaml" file: sshKey: Invalid value: "a"')),
    ("install_config_invalid", "assets", config("error converting YAML to JSON: yaml: line 3: no key")),
    ("install_config_invalid", "assets", asset("Platform Provisioning Check", 'baseDomain: Invalid value: "a"')),
    ("install_config_invalid", "assets", asset("Agent Hosts", "invalid Hosts configuration: duplicate MAC address")),
    ("asset_failed", "assets", asset("NMState", 'exec: "nmstatectl": executable file not found in $PATH')),
    ("asset_failed", "assets", "FATAL loading kubeconfig: stat auth/kubeconfig: no such file or directory"),
    ("cloud_credentials", "assets", asset("Platform Permissions Check", "validate AWS credentials: no")),
    ("cloud_credentials", "assets", config("creating Azure session: AADSTS7000215: Invalid client secret")),
    ("cloud_credentials", "assets", config("ServerFaultCode: Cannot complete login due to an incorrect user name")),
    ("cloud_credentials", "assets", config("failed to create a network client: Authentication failed")),
    ("cloud_credentials", "infrastructure", terraform("googleapi: Error 403: Required 'compute.a' permission")),
    ("cloud_credentials", "infrastructure", controller("UnauthorizedOperation: You may not")),
    ("cloud_quota", "assets", asset("Platform Quota Check", "error(MissingQuota): ec2/L-1 is not available")),
    ("cloud_quota", "infrastructure", terraform("creating EC2 EIP: AddressLimitExceeded")),
    ("cloud_quota", "infrastructure", terraform("googleapi: Error 403: Quota 'CPUS' exceeded. Limit: 24.0")),
    ("cloud_quota", "infrastructure", terraform("it results in exceeding approved Total Regional Cores quota")),
    ("cloud_quota", "infrastructure", controller("failed to run instance: VcpuLimitExceeded")),
    ("untrusted_certificate", "assets", config("connect to vCenter: x509: certificate signed by unknown authority")),
    ("dns_lookup", "assets", asset("Image", "dial tcp: lookup mirror.example.com: no such host")),
    ("registry_auth", "assets", asset("BaseIso Image", "unable to read image: unauthorized: access is denied")),
    ("disk_full", "assets", asset("BaseIso Image", "write /tmp/a: no space left on device")),
    ("infrastructure_not_ready", "infrastructure", terraform("Throttling: RequestLimitExceeded")),
    ("infrastructure_not_ready", "infrastructure", controller("subnet has no route")),
    ("infrastructure_not_ready", "infrastructure", "FATAL error destroying bootstrap resources: bucket not empty"),
    ("agent_host", "hosts", f"{INSUFFICIENT}\n{AGENT_TIMEOUT}"),
    ("agent_host", "hosts", f"INFO Cannot access Rendezvous Host. There may be a problem\n{AGENT_TIMEOUT}"),
    ("agent_host", "hosts", "WARNING Host m-0: updated status from installing to error (Host failed to install)"),
    ("agent_host", "hosts", "WARNING Host m-0 Expected the host to boot from disk, but it booted the image"),
    ("install_disk", "hosts", "WARNING Host: m-0, reached installation stage Failed: coreos-installer install: busy"),
    ("control_plane_timeout", "bootstrap", f"{INSUFFICIENT}\nINFO Bootstrap Kube API Initialized\n{AGENT_TIMEOUT}"),
    ("control_plane_timeout", "bootstrap", f"{NO_SSH}\n{NO_API}"),
    ("control_plane_timeout", "bootstrap", f"{NO_ROUTE}\n{NO_WORKERS}\n{NO_BOOTSTRAP}"),
    ("no_workers", "operators", not_initialized(NO_ROUTE, NO_WORKERS, NO_ROUTER)),
    ("no_workers", "operators", not_initialized(NO_ROUTE, NO_ROUTER)),
    ("no_workers", "operators", not_initialized(operators="operators console, ingress, monitoring are")),
    ("no_workers", "operators", not_initialized(operators="operators ingress, machine-api, monitoring are")),
    ("operators_degraded", "operators", not_initialized(operators="operators ingress, monitoring, network are")),
    ("ingress_unreachable", "operators", not_initialized(NO_ROUTE)),
    (
        "ingress_unreachable",
        "operators",
        "FATAL failed to initialize the cluster: RouteHealthDegraded: failed to GET route",
    ),
    ("agent_host", "hosts", "WARNING Failed to prepare the installation due to an unexpected error: it broke"),
    ("ingress_unreachable", "operators", not_initialized(degraded("ingress", "CanaryChecksSucceeding=False"))),
    ("operators_degraded", "operators", not_initialized(NO_ROUTE, NO_ROUTER, degraded("network", "it hangs"))),
    (
        "operators_degraded",
        "operators",
        not_initialized(NO_WORKERS, "INFO Cluster operator etcd Available is False with A: b"),
    ),
    ("operators_degraded", "operators", not_initialized(degraded("insights", "Unauthorized: AccessDenied"))),
    ("operators_degraded", "operators", not_initialized(operators="operator machine-config is")),
    ("operators_degraded", "operators", "ERROR These cluster operators were not stable: [kube-apiserver]"),
    ("cloud_credentials", "assets", config("the SSO session has expired")),
    ("cloud_credentials", "assets", asset("Platform Provisioning Check", "privileges missing for vSphere vCenter")),
    ("cloud_credentials", "infrastructure", cluster("PUT https://a\nERROR RESPONSE 403: 403 Forbidden")),
    ("cloud_credentials", "operators", not_initialized(NO_WORKERS, degraded("machine-api", "UnauthorizedOperation"))),
    ("cloud_quota", "infrastructure", terraform("Insufficient disk space on datastore 'a'")),
    ("cloud_quota", "infrastructure", condition("VpcLimitExceeded")),
    ("clock_skew", "assets", config("SignatureDoesNotMatch: Signature expired: 1 is now earlier than 2")),
    ("install_config_invalid", "assets", config('invalid "install-config.yaml" file: apiKey: Required value: API key')),
    ("asset_failed", "assets", config("platform.vsphere: Internal error: dial tcp 192.0.2.1:443: i/o timeout")),
    ("asset_failed", "assets", asset("Image", "bad status: 403 Forbidden")),
    ("registry_unreachable", "assets", asset("BaseIso Image", "unable to read image quay.io/a: i/o timeout")),
    ("agent_host", "hosts", "ERROR failed to progress after all hosts available"),
    ("unit_restarting", "bootstrap", f'{NO_API}\nERROR The bootkube service failed at stage "mco-bootstrap"'),
    ("control_plane_timeout", "bootstrap", f'{NO_API}\nERROR The bootkube service failed at stage "cb-bootstrap"'),
    ("network_not_ready", "bootstrap", f"{NO_POD_NETWORK}\n{NO_BOOTSTRAP}"),
    ("no_workers", "operators", not_initialized(degraded("console", "console route is not admitted"))),
    ("no_workers", "operators", not_initialized(operators="operators console, ingress are")),
    ("installer_error", "bootstrap", "FATAL Error executing openshift-install: unknown flag: --a"),
    ("gather_failed", "bootstrap", "FATAL failed to connect to the bootstrap machine: dial tcp: i/o timeout"),
    ("installer_error", "bootstrap", "FATAL something that nobody has seen"),
]
