"""python -m generators.report_image [FOLDER]: remakes docs/images/report.png.

It audits a made-up fleet of gathers, each a copy of examples/gather/prod-east with some of its faults put right.
The run's files stay in FOLDER if one is given.
"""

import sys
import tempfile
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from support.ansible import ROOT, Playbooks
from support.browser import chromium

EXAMPLE = ROOT / "examples/gather/prod-east"
FAULTS = {
    "prod-east": {"node", "budget", "labels"},
    "prod-west": {"budget"},
    "prod-central": set(),
    "staging": {"budget", "labels"},
    "edge-01": {"labels"},
    "edge-02": set(),
    "dev": set(),
}
TRUE_WHEN_HEALTHY = ("Ready", "Available", "RetrievedUpdates", "Upgradeable")


def fault_of(item):
    """Which of the example's faults an object shows, if it shows any."""
    kind, name = item["kind"], item["metadata"]["name"]
    if kind == "Machine":
        return "labels"
    return "budget" if name in ("worker", "worker-1", "machine-config", "checkout") else "node"


def put_right(item):
    status, metadata = item.get("status", {}), item["metadata"]
    for condition in status.get("conditions", ()):
        condition["status"] = str(condition["type"] in TRUE_WHEN_HEALTHY)
    if item["kind"] == "Node":
        item["spec"] = {}
        annotations = metadata["annotations"]
        prefix = "machineconfiguration.openshift.io"
        annotations[f"{prefix}/currentConfig"] = annotations[f"{prefix}/desiredConfig"]
        annotations[f"{prefix}/state"] = "Done"
    elif item["kind"] == "MachineConfigPool":
        status.update(configuration=item["spec"]["configuration"], updatedMachineCount=status["machineCount"])
    elif item["kind"] == "PodDisruptionBudget":
        status.update(disruptionsAllowed=1, currentHealthy=2, expectedPods=2, conditions=[])
    elif item["kind"] == "Machine":
        labels = {"instance-type": "m6i.xlarge", "region": "us-east-1", "zone": "us-east-1a"}
        for key, value in labels.items():
            metadata.setdefault("labels", {}).setdefault(f"machine.openshift.io/{key}", value)


def write_gather(folder, faults):
    folder.mkdir()
    (folder / "timestamp").write_text((EXAMPLE / "timestamp").read_text())
    for path in EXAMPLE.glob("*.yaml"):
        lists = list(yaml.safe_load_all(path.read_text()))
        for item in (item for each in lists for item in each["items"]):
            if item["kind"] == "ClusterVersion":
                item["spec"]["clusterID"] = str(uuid.uuid5(uuid.NAMESPACE_DNS, folder.name))
            if item["kind"] != "CustomResourceDefinition" and fault_of(item) not in faults:
                put_right(item)
        (folder / path.name).write_text(yaml.safe_dump_all(lists))


def audit(folder):
    hosts = {}
    for name, faults in FAULTS.items():
        write_gather(folder / name, faults)
        hosts[name] = {"fleetward_gather": folder / name}
    until = datetime.now(UTC).date() + timedelta(days=60)
    waiver = {"check": "machine_labels", "clusters": ["edge-*"], "reason": "To be replaced", "until": until}
    settings = {"fleetward_checks": "all", "fleetward_target_version": "4.19", "fleetward_waivers": [waiver]}
    run = Playbooks(folder).run("audit", hosts, **settings)
    assert "incomplete" not in run.statuses.values(), run.output
    return run.report_dir / "fleet.html"


def photograph(report):
    """From the top of the page to the end of the heat map."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(report.as_uri())
        heat_map = page.locator("#clusters").bounding_box()
        area = {"x": 0, "y": 0, "width": 1280, "height": heat_map["y"] + heat_map["height"] + 24}
        page.screenshot(path=ROOT / "docs/images/report.png", full_page=True, clip=area)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        photograph(audit(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()))
