"""Checks in the users' format, and small clusters in memory to run them on."""

from datetime import UTC, datetime

from ansible_collections.fleetward.openshift.plugins.module_utils._checks.declarative.files import checks_in
from ansible_collections.fleetward.openshift.plugins.module_utils._model.cluster import Cluster
from ansible_collections.fleetward.openshift.plugins.module_utils._model.findings import Finding
from ansible_collections.fleetward.openshift.plugins.module_utils._sources.stored import MemorySource

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
WIDGETS = {"api_version": "example.com/v1", "kind": "Widget"}
LEFT_OUT = object()


def written(**keys):
    """A valid check, with `keys` laid over it. The value LEFT_OUT removes a key."""
    check = {"id": "mine", "resource": WIDGETS, "when": "`true`", "message": "It is wrong.", "remedy": "Fix it."}
    return {key: value for key, value in {**check, **keys}.items() if value is not LEFT_OUT}


def check_file(*checks):
    return {"format_version": 1, "checks": list(checks)}


def check(**keys):
    [found] = checks_in([{"path": "/checks/mine.yml", "data": check_file(written(**keys))}])
    return found


def thing(name="a", resource=WIDGETS, metadata=None, **fields):
    identity = {"name": name, "namespace": "shop", "uid": f"uid-{name}", "resourceVersion": "7"}
    head = {"apiVersion": resource["api_version"], "kind": resource["kind"]}
    return {**head, "metadata": {**identity, **(metadata or {})}, **fields}


def source(*objects):
    return MemorySource(objects, NOW, complete=True)


def results(check, source, grace_period=None):
    apis = [read.api for read in [*check.reads, *check.may_read]]
    return list(check.decide(Cluster(source, apis, grace_period), {}))


def findings(check, *objects, **options):
    return findings_on(check, source(*objects), **options)


def findings_on(check, source, **options):
    return [result for result in results(check, source, **options) if isinstance(result, Finding)]
