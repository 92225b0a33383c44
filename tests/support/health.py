"""Objects for the tables of the health checks, and a small broken cluster that has every kind which they read."""

from support.checks import ago, cluster_version, condition, infrastructure, node, operator, pool, resource

OLM = "operators.coreos.com/v1alpha1"
MACHINE_API = "openshift-machine-api"
DRAIN_FAILED = {
    "state": "Degraded",
    "desiredConfig": "rendered-worker-2",
    "reason": "failed to drain node: w after 1 hour. Please see machine-config-controller logs for more information",
}
CORDONED = {"unschedulable": True}


def roots(found):
    """Each symptom with its root, both as `code name`."""
    names = {each.id: f"{each.code} {each.resource.name}" for each in found}
    return {names[each.id]: names[each.caused_by] for each in found if each.caused_by}


def down(minutes=60):
    return condition("Ready", "Unknown", minutes, "NodeStatusUnknown", "Kubelet stopped posting node status.")


def related(*namespaces):
    return [{"group": "", "resource": "namespaces", "name": name} for name in namespaces]


def namespace(name, *conditions, deleted=None):
    metadata = {} if deleted is None else {"deletionTimestamp": ago(deleted)}
    status = {"phase": "Active" if deleted is None else "Terminating", "conditions": list(conditions)}
    return resource("v1", "Namespace", name, metadata=metadata, spec={"finalizers": ["kubernetes"]}, status=status)


def pod(name, status=None, *, namespace="openshift-dns", app="web", owner=None, on="w1", minutes=600, **sections):
    """A ready pod of the Deployment `app`, or of `owner`, which is a kind and a name."""
    kind, owner_name = owner or ("ReplicaSet", f"{app}-5d9c")
    reference = {"apiVersion": "apps/v1", "kind": kind, "name": owner_name, "uid": "owner", "controller": True}
    labels = {"app": app, "pod-template-hash": "5d9c"}
    metadata = {"labels": labels, "ownerReferences": [reference], **sections.get("metadata", {})}
    spec = {"nodeName": on, "containers": [{"name": "main", "image": "app"}], **sections.get("spec", {})}
    status = status or {"phase": "Running", "conditions": [condition("Ready")]}
    return resource("v1", "Pod", name, namespace, minutes=minutes, metadata=metadata, spec=spec, status=status)


def unready(minutes, state=None, *, phase="Running", restarts=0, init=False):
    """The status of a pod whose container is in `state`, and has run for a minute at its last try."""
    container = {"name": "main", "image": "app", "imageID": "", "ready": False, "restartCount": restarts}
    container["state"] = state or {"running": {}}
    if restarts:
        ended = {"exitCode": 1, "reason": "Error", "startedAt": ago(3), "finishedAt": ago(2), "message": "a log line"}
        container["lastState"] = {"terminated": ended}
    statuses = {"initContainerStatuses" if init else "containerStatuses": [container]}
    return {"phase": phase, "conditions": [condition("Ready", "False", minutes, "ContainersNotReady")], **statuses}


def waiting(reason, message=""):
    return {"waiting": {"reason": reason, "message": message}}


def crashing(minutes=60, restarts=12, back_off="5m0s", **keywords):
    return unready(
        minutes, waiting("CrashLoopBackOff", f"back-off {back_off} restarting"), restarts=restarts, **keywords
    )


def unschedulable(minutes=60, message="0/3 nodes are available: 3 Insufficient cpu."):
    return {"phase": "Pending", "conditions": [condition("PodScheduled", "False", minutes, "Unschedulable", message)]}


def budget(name, selector, *, namespace="shop", allowed=0):
    status = {"disruptionsAllowed": allowed, "expectedPods": 1, "currentHealthy": 1, "desiredHealthy": 1}
    status["conditions"] = [condition("DisruptionAllowed", str(bool(allowed)), reason="InsufficientPods")]
    spec = {"selector": selector, "minAvailable": 1}
    return resource("policy/v1", "PodDisruptionBudget", name, namespace, spec=spec, status=status)


def machine(name, phase="Running", *, on="w1", minutes=600, role="worker", deleted=None, **status):
    metadata = {"labels": {"machine.openshift.io/cluster-api-machine-role": role}}
    if deleted is not None:
        metadata["deletionTimestamp"] = ago(deleted)
    status = {"phase": phase, **({"nodeRef": {"name": on}} if on else {}), **status}
    sections = {"minutes": minutes, "metadata": metadata, "spec": {}, "status": status}
    return resource("machine.openshift.io/v1beta1", "Machine", name, MACHINE_API, **sections)


def machine_set(name, wanted, made, **keywords):
    sections = {"spec": {"replicas": wanted}, "status": {"replicas": made}}
    return resource("machine.openshift.io/v1beta1", "MachineSet", name, MACHINE_API, **sections, **keywords)


def static_operator(*conditions, kind="KubeAPIServer", revisions=(7, 7, 7), **node_status):
    nodes = [{"nodeName": f"m{n}", "currentRevision": each, **node_status} for n, each in enumerate(revisions, 1)]
    status = {"latestAvailableRevision": 7, "nodeStatuses": nodes, "conditions": list(conditions)}
    return resource("operator.openshift.io/v1", kind, "cluster", spec={"managementState": "Managed"}, status=status)


def service(name, namespace="openshift-dns", app="web"):
    return resource("v1", "Service", name, namespace, spec={"selector": {"app": app}, "ports": [{"port": 443}]})


def endpoints(name, namespace="openshift-dns", *, ready, changed=600):
    metadata = {"annotations": {"endpoints.kubernetes.io/last-change-trigger-time": ago(changed)}}
    subsets = [{"addresses" if ready else "notReadyAddresses": [{"ip": "192.0.2.1"}]}]
    return resource("v1", "Endpoints", name, namespace, metadata=metadata, subsets=subsets)


def webhooks(name, *hooks, to="web", namespace="openshift-dns", policy="Fail", kind="Validating"):
    common = {"failurePolicy": policy, "sideEffects": "None", "admissionReviewVersions": ["v1"]}
    client = {"service": {"name": to, "namespace": namespace}}
    entries = [{"name": hook, "clientConfig": client, **common} for hook in hooks]
    return resource("admissionregistration.k8s.io/v1", f"{kind}WebhookConfiguration", name, webhooks=entries)


def api_service(name, *conditions, **keywords):
    version, _, group = name.partition(".")
    spec = {"group": group, "version": version, "groupPriorityMinimum": 100, "versionPriority": 10}
    spec["service"] = {"name": "web", "namespace": "openshift-dns", "port": 443}
    status = {"conditions": list(conditions)}
    return resource("apiregistration.k8s.io/v1", "APIService", name, spec=spec, status=status, **keywords)


def catalog(name, state="READY", minutes=600):
    status = {"connectionState": {"lastObservedState": state, "lastConnect": ago(minutes)}}
    return resource(OLM, "CatalogSource", name, "openshift-marketplace", spec={"sourceType": "grpc"}, status=status)


def subscription(name, *conditions, plan="plan"):
    spec = {"name": name, "source": "own", "sourceNamespace": "openshift-marketplace"}
    status = {"conditions": list(conditions), "installPlanRef": {"name": plan}, "lastUpdated": ago(1)}
    return resource(OLM, "Subscription", name, "ops", spec=spec, status=status)


def install_plan(name, phase, generation=1, message="It broke."):
    spec = {"generation": generation, "clusterServiceVersionNames": ["app.v2"], "approval": "Manual", "approved": True}
    status = {"phase": phase, "message": message, "catalogSources": []}
    return resource(OLM, "InstallPlan", name, "ops", spec=spec, status=status)


def service_version(name, phase, minutes=600, *, history=(), reason="", replaces="", namespace="ops", **keywords):
    """`history` has the phases that it went through, each with the minutes since then."""
    attempts = [{"phase": past, "lastTransitionTime": ago(then)} for past, then in history]
    status = {"phase": phase, "reason": reason, "lastTransitionTime": ago(minutes), "conditions": attempts}
    spec = {"replaces": replaces, "install": {"strategy": "deployment", "spec": {"deployments": [{"name": "web"}]}}}
    return resource(OLM, "ClusterServiceVersion", name, namespace, spec=spec, status=status, **keywords)


def storage_class(name, *, default=False, binding="Immediate", minutes=600):
    metadata = {"annotations": {"storageclass.kubernetes.io/is-default-class": str(default).lower()}}
    fields = {"provisioner": "disk.example.com", "volumeBindingMode": binding}
    return resource("storage.k8s.io/v1", "StorageClass", name, minutes=minutes, metadata=metadata, **fields)


def volume(name, phase, minutes=600):
    spec = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/data"}}
    status = {"phase": phase, "lastPhaseTransitionTime": ago(minutes)}
    return resource("v1", "PersistentVolume", name, spec=spec, status=status)


def claim(name, phase="Pending", *, of_class="fast", namespace="openshift-dns", **keywords):
    spec = {
        "storageClassName": of_class,
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    return resource("v1", "PersistentVolumeClaim", name, namespace, spec=spec, status={"phase": phase}, **keywords)


def broken_cluster():
    """A control-plane node is down, a budget holds up a drain, and each other health check has something to find."""
    blame = 'The master nodes not ready: node "m1" not ready since 2025-06-01 11:00:00 +0000 UTC'
    no_service = "check.example.com: unable to find service gone.shop: not found"
    discovery = "unable to retrieve the complete list of server APIs: metrics.example.com/v1: stale"
    return [
        cluster_version(condition("Failing", message="Cluster operators etcd, kube-apiserver are degraded")),
        infrastructure(),
        *(namespace(name) for name in ("openshift-dns", "shop", "ops")),
        namespace("old", condition("NamespaceDeletionDiscoveryFailure", message=discovery), deleted=600),
        node("m1", down(), role="master"),
        node("m2", role="master"),
        node("w1", spec=CORDONED, config=DRAIN_FAILED),
        node("w2", condition("DiskPressure")),
        node("w3", spec=CORDONED),
        *(operator(name, condition("Degraded", message=blame)) for name in ("etcd", "kube-apiserver")),
        operator(
            "dns", condition("Available", "False", message="deployment/web"), relatedObjects=related("openshift-dns")
        ),
        operator("machine-config", condition("Degraded", message="error MachineConfigPool worker is not ready")),
        pool("master", machines=2),
        pool("worker", condition("Updating"), condition("Degraded"), condition("NodeDegraded"), desired=2),
        budget("cart", {"matchLabels": {"app": "cart"}}),
        pod("cart-1", namespace="shop", app="cart"),
        pod(
            "held", unschedulable(), namespace="shop", metadata={"deletionTimestamp": ago(90), "finalizers": ["a.b/c"]}
        ),
        *(pod(name, crashing(), on="w2") for name in ("web-1", "web-2")),
        service("web"),
        machine("good"),
        machine("bad", "Failed", on=None, errorMessage="Quota exceeded"),
        machine_set("short", 2, 1),
        static_operator(
            condition("NodeInstallerDegraded"),
            condition("ValidatingAdmissionWebhookConfigurationError", message=no_service),
            revisions=(6, 7),
        ),
        webhooks("policy", "check.example.com", to="gone", namespace="shop"),
        api_service("v1.metrics.example.com", condition("Available", "False", reason="MissingEndpoints")),
        catalog("own", "TRANSIENT_FAILURE"),
        subscription("app", condition("InstallPlanFailed")),
        install_plan("plan", "Failed"),
        service_version("app.v2", "Pending"),
        storage_class("fast", default=True),
        storage_class("slow", default=True),
        volume("disk", "Failed"),
        claim("data"),
    ]
