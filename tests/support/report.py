"""Made-up results and reports, for the tests of what is made from them."""

import json
import random
from datetime import UTC, datetime, timedelta

import jsonschema

from ansible_collections.fleetward.openshift.plugins.plugin_utils._report import document
from ansible_collections.fleetward.openshift.plugins.plugin_utils._results.entries import entry_of, not_run

from .ansible import ROOT

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
PASSWD = "MachineConfig.spec.config.passwd"
HOSTILE = (
    "<script>alert(1)</script><img src=x> {{ 7*7 }} ]]> `a` | [b](//c) @all #1 **d** \x1b[2J\x00\u202e\ud800\uffff\nend"
)


def validate(report):
    schema = json.loads((ROOT / "docs/fleet.schema.json").read_text())
    jsonschema.Draft202012Validator(schema).validate(json.loads(json.dumps(report)))


def finding(check="machine_labels", severity="warning", name="m-0", code="labels_missing", **overrides):
    kind, namespace = overrides.pop("kind", "Machine"), overrides.pop("namespace", "openshift-machine-api")
    return {
        "check": check,
        "code": code,
        "severity": severity,
        "resource": {"kind": kind, "namespace": namespace, "name": name},
        "message": "It lacks instance-type, region and zone.",
        "remedy": "Run the remediate playbook.",
        **overrides,
    }


def pod(revision, namespace="openshift-kube-apiserver"):
    message = f"Revision {revision} is outside the newest 5."
    name = f"installer-{revision}-master-0"
    return finding("installer_pods", "warning", name, "pod_prunable", kind="Pod", namespace=namespace, message=message)


def action(about, outcome="planned"):
    resource = {**about["resource"], "uid": f"uid-{about['resource']['name']}"}
    common = {"check": about["check"], "resource": resource, "reason": about["message"], "outcome": outcome}
    if resource["kind"] == "Pod":
        return {"verb": "delete", **common}
    return {"verb": "label", **common, "labels": {"zone": "a"}, "previous": {"zone": None}}


def entry(*findings, version="4.21.3", id="id-1", fields=None, outcome="planned", checks=None, scope="", left_out=()):
    """A cluster on which the three checks ran. `fields` maps what was asked to its verdict."""
    cluster = {"server": "https://api.example.com:6443", "id": id, "version": version, "platform": "AWS"}
    checks = checks or ("crd_fields", "machine_labels", "installer_pods")
    results = {}
    for check in checks:
        examined = {"title": check, "scope": [scope], "left_out": [*left_out]}
        results[check] = {"cluster": cluster, "findings": [], "actions": [], "checks": {check: examined}}
    for item in findings:
        result = results.get(item["check"]) or results[checks[0]]
        result["findings"].append(item)
        result["actions"] += [action(item, outcome)] if item["code"] in ("labels_missing", "pod_prunable") else []
    if "crd_fields" in results:
        usable = {"declared": True, "preserved": True, "unknown": None}
        answers = [
            {"field": field, "verdict": verdict, "usable": usable.get(verdict, False), "reason": f"It is {verdict}."}
            for field, verdict in (fields or {PASSWD: "preserved"}).items()
        ]
        results["crd_fields"]["checks"]["crd_fields"].update(reported={"fields": []}, details={"fields": answers})
    return entry_of(results)


def pruned(field=PASSWD, code="pruned"):
    details = {"kind": "CustomResourceDefinition", "namespace": None, "message": f"{field} is {code}.", "id": field}
    return finding("crd_fields", "error", "machineconfigs", code, remedy="Upgrade the cluster.", **details)


def down(message="https://api.example.com:6443 refused the connection."):
    return entry_of({"crd_fields": {"failed": True, "msg": message}})


def lost():
    return not_run("No check ran on this cluster.", "Run it.")


def bootstrap(*minutes, text="The registry refused the pull secret."):
    """A failing bootstrap with a milestone at each of `minutes`, or with no time for None. Each fourth is a restart."""
    names = ("release_image", "rendering", "api_up", "control_plane")
    timeline = [
        {
            "milestone": names[number % 4],
            "time": None if minute is None else (NOW + timedelta(minutes=minute)).isoformat(),
            "attempt": number // 4 + 1,
        }
        for number, minute in enumerate(minutes)
    ]
    cause = {"id": "registry_auth", "summary": text, "remedy": "Renew the pull secret.", "evidence": [text]}
    about = {"kind": "Bootstrap", "namespace": None, "message": text, "remedy": cause["remedy"]}
    result = {
        "status": "failing",
        "stage": timeline[-1]["milestone"] if timeline else None,
        "timeline": timeline,
        "waiting": [{"subject": text, "count": 12, "since": NOW.isoformat()}],
        "causes": [cause],
        "stats": {"read": 3, "shown": 1, "folded": 2},
        "findings": [finding("bootstrap_journal", "error", None, "registry_auth", **about)],
    }
    return entry_of({"bootstrap_journal": result})


def report(run="audit", at=NOW, check_mode=False, **clusters):
    return document.build(clusters, run, check_mode, at)


def hostile():
    """A report with HOSTILE in every place that a cluster, a log or an inventory can fill."""
    about = finding(name=HOSTILE, kind=HOSTILE, namespace=HOSTILE, message=HOSTILE, remedy=HOSTILE)
    cluster = entry(about, finding(code=HOSTILE), version=HOSTILE, fields={HOSTILE: HOSTILE}, outcome="failed")
    return report(HOSTILE, **{HOSTILE: cluster, "node": bootstrap(0, 5, text=HOSTILE), "down": down(HOSTILE)})


def large(size):
    """A fleet of which a fifth has 20 unlabelled Machines and 24 old pods, with a few that are down or too old."""
    chance = random.Random(1)
    clusters = {}
    for number in range(size):
        work = [*(finding(name=f"m-{n}") for n in range(20)), *map(pod, range(24))] if number % 5 == 1 else []
        if number % 100 == 7:
            clusters[f"c-{number}"] = down()
        elif number % 50 == 3:
            clusters[f"c-{number}"] = entry(pruned(), version="4.4.33", fields={PASSWD: "pruned"})
        else:
            clusters[f"c-{number}"] = entry(*work, version=f"4.{chance.randint(9, 21)}.{chance.randint(0, 40)}")
    return report(**clusters)
