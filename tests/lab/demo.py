"""`make demo`: audit a lab that has the bugs, fix it, show that it is clean, and diagnose a failed install."""

import signal
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from . import crds, fleet, openshift
from .cluster import Cluster

REPORTS = Path("fleetward-reports") / f"demo-{datetime.now():%Y%m%dT%H%M%S}"


def heading(text):
    print(f"\n{'=' * 100}\n{text}\n{'=' * 100}", flush=True)


def play(playbook, folder, *flags, expect=0):
    arguments = [*map(str, flags), f"fleetward.openshift.{playbook}", "-e", f"fleetward_report_dir={REPORTS / folder}"]
    print("$ ansible-playbook", *arguments, flush=True)
    command = [Path(sys.executable).with_name("ansible-playbook"), *arguments]
    status = subprocess.run(command, stdin=subprocess.DEVNULL).returncode
    if status != expect or not (REPORTS / folder / "fleet.json").exists():
        sys.exit(f"The demo stopped: {playbook} exited with {status}, where {expect} and a report were expected.")


def show_machines(cluster):
    print(f"\nThe Machines of {cluster.name}, as its API server prints them:")
    rows = cluster.api.table(openshift.MACHINES)
    for cells in ([name.upper() for name in rows[0]], *(row.values() for row in rows)):
        print("".join(f"{cell or '':<22}" for cell in cells).rstrip(), flush=True)


def tour(lab):
    heading("Starting three real API servers that have the bugs. They are not OpenShift clusters.")
    inventory = ("-i", fleet.up(lab))
    show_machines(Cluster(lab / "prod-gcp"))

    heading("1. Audit. It only reads, and it fails, since one cluster would drop a MachineConfig's passwd.")
    play("audit", "1-audit", *inventory, expect=2)

    heading("2. Remediate, doing only what that audit planned: a canary first, and a backup before each write.")
    play("remediate", "2-remediate", *inventory, "-e", f"fleetward_approved={REPORTS / '1-audit/fleet.json'}")
    show_machines(Cluster(lab / "prod-gcp"))

    heading(
        "3. Audit again. Only an upgrade fixes a CRD, so the lab now gives 'legacy' the one that an upgrade brings."
    )
    crds.install(Cluster(lab / "legacy").api, crds.machine_config("declared"))
    previous = f"fleetward_previous_report={REPORTS / '1-audit/fleet.json'}"
    play("audit", "3-audit", *inventory, "-e", previous, "-e", "fleetward_fail_on=warning")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("The demo was stopped."))
    with tempfile.TemporaryDirectory(prefix="fleetward-demo-") as scratch:
        try:
            tour(Path(scratch))
        finally:
            fleet.down(Path(scratch))

    heading("4. Diagnose a failed install from its bootstrap journal. This run fails too: it finds the fault.")
    play(
        "diagnose_bootstrap",
        "4-diagnose",
        "-e",
        "bootstrap_journal_path=examples/journals/failed-install.log",
        expect=2,
    )
    heading(f"The demo is over and the lab has stopped. Open {REPORTS / '1-audit/fleet.html'} to see a report.")
