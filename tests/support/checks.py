"""Runs checks on objects at hand, and builds the small objects that tables of cases need."""

from datetime import UTC, datetime, timedelta

from ansible_collections.fleetward.openshift.plugins.module_utils._engine.audit import audit
from ansible_collections.fleetward.openshift.plugins.module_utils._engine.selection import ChosenCheck, Selection
from ansible_collections.fleetward.openshift.plugins.module_utils._model.request_errors import (
    Forbidden,
    NotCollected,
    NotServed,
)
from ansible_collections.fleetward.openshift.plugins.module_utils._sources.stored import MemorySource

NOW = datetime(2025, 6, 1, 12, 0, tzinfo=UTC)


class Objects(MemorySource):
    """A whole cluster, but for the kinds that are named as forbidden, not collected or not served."""

    def __init__(self, objects, now=NOW, forbidden=(), not_collected=(), not_served=()):
        super().__init__(objects, now, complete=True)
        self._errors = {
            **{kind: Forbidden(f"Listing {kind} is forbidden.", 403) for kind in forbidden},
            **{kind: NotCollected(f"No {kind} was collected.") for kind in not_collected},
            **{kind: NotServed(f"The cluster does not serve {kind}.") for kind in not_served},
        }

    def candidates(self, read):
        if read.api.kind in self._errors:
            raise self._errors[read.api.kind]
        return super().candidates(read)


def run(checks, objects, options=None, *, may_fix=False, target_version=None, **source):
    """The Audit of one check or a list of them, each with `options`. `source` is as for Objects.

    A ClusterVersion of a settled cluster is added, unless there is one or the kind is said to be not served.
    """
    objects = list(objects)
    if not any(each.get("kind") == "ClusterVersion" for each in objects):
        objects.append(cluster_version())
    chosen = []
    for check in checks if isinstance(checks, list | tuple) else [checks]:
        chosen.append(ChosenCheck.of(check, dict(options or {}), may_fix=may_fix, target_version=target_version))
    return audit(Objects(objects, **source), Selection(chosen, target_version=target_version))


def findings(checks, objects, options=None, **keywords):
    """The findings of `run`. Each must be fit to show, and have a code that its check declares."""
    found = run(checks, objects, options, **keywords).findings
    codes = {check.id: check.codes for check in (checks if isinstance(checks, list | tuple) else [checks])}
    for finding in found:
        assert finding.code != "check_failed", finding.message
        assert finding.code in codes[finding.check] or finding.severity == "unknown", finding.code
        for text in (finding.message, finding.remedy):
            assert text.strip(), finding
            assert text.isprintable(), finding
    return found


def brief(found):
    """Findings as a table states them: `severity code name`."""
    return [f"{each.severity} {each.code} {each.resource.name or each.resource.kind}" for each in found]


def ago(minutes):
    return (NOW - timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")


def condition(condition_type, status="True", minutes=600, reason="", message=""):
    """A condition that last changed so many minutes before NOW."""
    since = ago(minutes)
    return {"type": condition_type, "status": status, "lastTransitionTime": since, "reason": reason, "message": message}


def resource(api_version, kind, name, namespace=None, *, minutes=6000, metadata=None, **sections):
    """An object that was created so many minutes before NOW."""
    place = {"name": name, "namespace": namespace} if namespace else {"name": name}
    stored = {"uid": f"uid-{name}", "resourceVersion": "1", "creationTimestamp": ago(minutes)}
    return {"apiVersion": api_version, "kind": kind, "metadata": {**place, **stored, **(metadata or {})}, **sections}


def cluster_version(*conditions, version="4.18.5", updating=None, installing=None, spec=None):
    """`updating` and `installing` are the minutes for which that has gone on."""
    history = [{"state": "Completed", "version": version, "startedTime": ago(6000), "completionTime": ago(5950)}]
    if updating is not None:
        history.insert(0, {"state": "Partial", "version": version, "startedTime": ago(updating)})
    if installing is not None:
        history = [{"state": "Partial", "version": version, "startedTime": ago(installing)}]
    status = {"desired": {"version": version}, "history": history, "conditions": list(conditions)}
    spec = {"clusterID": "0a1b2c3d-0000-4000-8000-000000000001", **(spec or {})}
    return resource("config.openshift.io/v1", "ClusterVersion", "version", spec=spec, status=status)


def infrastructure(topology="HighlyAvailable", platform="AWS"):
    status = {"controlPlaneTopology": topology, "platformStatus": {"type": platform}}
    return resource("config.openshift.io/v1", "Infrastructure", "cluster", spec={}, status=status)


def operator(name, *conditions, **status):
    """A ClusterOperator that is available and not degraded, unless the conditions say otherwise."""
    by_type = {each["type"]: each for each in (condition("Available"), condition("Degraded", "False"), *conditions)}
    status = {"conditions": list(by_type.values()), **status}
    return resource("config.openshift.io/v1", "ClusterOperator", name, spec={}, status=status)


def node(name, *conditions, role="worker", spec=None, config=None, minutes=6000):
    """A Ready node that has its pool's configuration. `config` sets annotations of the Machine Config Operator."""
    by_type = {each["type"]: each for each in (condition("Ready"), *conditions)}
    rendered = f"rendered-{role}-1"
    noted = {"currentConfig": rendered, "desiredConfig": rendered, "state": "Done", **(config or {})}
    metadata = {
        "labels": {f"node-role.kubernetes.io/{role}": ""},
        "annotations": {f"machineconfiguration.openshift.io/{key}": value for key, value in noted.items()},
    }
    status = {"conditions": list(by_type.values())}
    return resource("v1", "Node", name, minutes=minutes, metadata=metadata, spec=spec or {}, status=status)


def pool(name, *conditions, desired=1, paused=False, machines=3, updated=None):
    """A MachineConfigPool on `rendered-NAME-1`. With another `desired`, none of its nodes has updated yet."""
    spec = {"paused": paused, "configuration": {"name": f"rendered-{name}-{desired}"}}
    status = {
        "configuration": {"name": f"rendered-{name}-1"},
        "machineCount": machines,
        "updatedMachineCount": (machines if desired == 1 else 0) if updated is None else updated,
        "conditions": list(conditions),
    }
    return resource("machineconfiguration.openshift.io/v1", "MachineConfigPool", name, spec=spec, status=status)
