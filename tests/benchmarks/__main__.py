"""python -m benchmarks --peers DIR [--rounds N] [CASE...]"""

import argparse
import compileall
import os
import platform
import tempfile
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

from lab import openshift
from lab.cluster import Cluster
from support.ansible import ROOT

from .cases import CASES
from .harness import Bench

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("cases", nargs="*", metavar="CASE", help=f"some of: {', '.join(CASES)}")
parser.add_argument("--peers", type=Path, required=True, help="the folder that the peers are installed in")
parser.add_argument("--rounds", type=int, default=3)
arguments = parser.parse_args()
if unknown := set(arguments.cases) - set(CASES):
    parser.error(f"no such case: {', '.join(unknown)}")

for tree in (ROOT / "plugins", arguments.peers / "ansible_collections/kubernetes", arguments.peers / "drain3"):
    compileall.compile_dir(tree, quiet=1)
print(
    f"{os.cpu_count()} cores, Python {platform.python_version()}, ansible-core {version('ansible-core')}, "
    f"kubernetes {version('kubernetes')}. Medians of {arguments.rounds} rounds."
)
with tempfile.TemporaryDirectory(prefix="fleetward-bench-") as scratch, ExitStack() as stack:
    clusters = []
    for number in range(3 if "fleet" in (arguments.cases or CASES) else 1):
        clusters.append(Cluster.start(Path(scratch, f"cluster-{number}")))
        stack.callback(clusters[-1].stop)
        openshift.dress(clusters[-1])
    bench = Bench(Path(scratch), arguments.peers.resolve(), arguments.rounds)
    for name in arguments.cases or CASES:
        CASES[name](bench, clusters)
