"""Runs contenders in turn, and reports their medians."""

import json
import statistics
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from pathlib import Path

from support.ansible import ROOT, Playbooks, environment

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    memory: float
    """The peak of the largest process, in MiB."""
    requests: float

    def per(self, count, beyond):
        """What each of `count` further units costs, given the cost `beyond` which they come."""
        cpu, wall, _, requests = (
            (mine - base) / count for mine, base in zip(astuple(self), astuple(beyond), strict=True)
        )
        return Cost(cpu, wall, self.memory, requests)


class Bench:
    def __init__(self, folder, peers, rounds):
        self.folder, self.peers, self.rounds = folder, peers, rounds
        self.playbooks = Playbooks(folder)

    def command(self, command, clusters=(), peer=False):
        """The cost and the output of a command that must succeed."""
        found_in = {"ANSIBLE_COLLECTIONS_PATH": self.peers, "PYTHONPATH": self.peers} if peer else {}
        meter = [sys.executable, "-P", HERE / "meter.py", self.folder / "cost.json"]
        with ExitStack() as stack:
            logs = [stack.enter_context(cluster.recording()) for cluster in clusters]
            done = subprocess.run(
                [*meter, *command],
                cwd=ROOT,
                env=environment(**found_in),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return Cost(**json.loads((self.folder / "cost.json").read_text()), requests=sum(map(len, logs))), done.stdout

    def audit(self, hosts, clusters, *flags):
        command, report_dir = self.playbooks.command("audit", hosts, *flags)
        cost, _ = self.command(command, clusters)
        return cost, json.loads((report_dir / "fleet.json").read_text())["clusters"]

    def tasks(self, tasks, clusters=(), peer=False):
        play = {"hosts": "all", "connection": "local", "gather_facts": False, "tasks": tasks}
        command, _ = self.playbooks.command([play], {"host": {}}, ansible_python_interpreter=sys.executable)
        return self.command(command, clusters, peer)[0]

    def start_up(self):
        return self.tasks([{"ansible.builtin.debug": {}}])

    def compare(self, title, contenders):
        """Each contender does its work, checks that it was done and returns the cost. They take turns."""
        rounds = [{name: run() for name, run in contenders.items()} for _ in range(self.rounds)]
        medians = {
            name: Cost(*map(statistics.median, zip(*(astuple(each[name]) for each in rounds), strict=True)))
            for name in contenders
        }
        print(f"\n### {title}\n\n| | CPU | Wall | Peak memory | Requests |\n|---|--:|--:|--:|--:|")
        for name, cost in medians.items():
            print(f"| {name} | {cost.cpu:.2f} s | {cost.wall:.2f} s | {cost.memory:.0f} MiB | {cost.requests:.0f} |")
        print(flush=True)
        return medians.values()


def checked_task(module, args, proof):
    """A list of one task, which fails unless `proof` holds of its result, `found`."""
    return [{module: args, "register": "found", "failed_when": f"not ({proof})"}]
