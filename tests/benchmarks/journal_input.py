"""Inputs for measuring journal_info.

python tests/benchmarks/journal_input.py FILE                    the speed benchmark's input
python tests/benchmarks/journal_input.py FILE --distinct 1024    so many MiB in which every line differs
"""

import argparse
import os
import random
import re
from pathlib import Path

REPEATS = 30
REAL = "journals/whole-4.18-bootkube-a.log"

# Image digests stay, as they would in a real restart.
_CONTAINER_ID = re.compile(r"(?<!sha256:)\b[0-9a-f]{64}\b")
_EXAMPLE = Path(__file__).parents[2] / "examples/journals/failed-install.log"


def real_log() -> Path | None:
    path = Path(os.environ.get("FLEETWARD_EXTERNAL_DATA") or "/nonexistent", REAL)
    return path if path.is_file() else None


def write(path) -> int:
    """One whole install 30 times, each with fresh container ids. Returns the number of lines."""
    real = real_log()
    text = real.read_text() if real else _generated()
    chance = random.Random(0)
    with open(path, "w") as file:
        for _ in range(REPEATS):
            file.write(_with_fresh_ids(text, chance))
    return REPEATS * text.count("\n")


def _with_fresh_ids(text, chance):
    fresh = {old: chance.randbytes(32).hex() for old in dict.fromkeys(_CONTAINER_ID.findall(text))}
    return _CONTAINER_ID.sub(lambda found: fresh[found[0]], text)


def _generated():
    """The example install, padded to the real log's size with its kinds of chatter."""
    chance = random.Random(1)
    lines = []
    for line in _EXAMPLE.read_text().splitlines()[1:]:
        lines.append(line)
        head = f"{line[:15]} bootstrap.edge.example.com bootkube.sh[2210]:"
        for _ in range(7):
            name = "".join(chance.choices("ghijklmnopqrstuvwxyz", k=12))
            lines += [
                f'{head}         "name": "quay.io/example/{name}@sha256:{chance.randbytes(32).hex()}",',
                f"{head}       }},",
                f'{head} I0114 09:12:32.{chance.randrange(10**6):06}       1 render.go:165] excluding Group: "" '
                f'Kind: "Service" Name: "{name}" because we do not render that group/kind',
                f'{head} Skipped "{name}.yaml" secrets.v1./{name} -n openshift-config as it already exists',
                f"{head} 2026-01-14 09:12:32.5 +0000 UTC m=+0.1 container start {chance.randbytes(32).hex()} (name=x)",
            ]
    return "\n".join(lines) + "\n"


def write_distinct(path, mib) -> int:
    """Errors, retries, causes and chatter that never repeat, not even with their digits masked."""
    chance = random.Random(2)
    letters = str.maketrans("0123456789abcdef", "ghijklmnopqrstuv")
    forms = (
        "Error: {0} failed",
        '"{0}.yaml": unable to get REST mapping for "{0}.yaml": no matches for kind "K{0}" in version "v1"',
        "Error: pinging container registry: dial tcp: lookup {0}.example.com: no such host",
        "Writing asset: /assets/{0}.yaml",
    )
    count = 0
    with open(path, "w") as file:
        while file.tell() < mib << 20:
            second = count // 1000
            head = f"Jan 14 {second // 3600 % 24:02}:{second // 60 % 60:02}:{second % 60:02} bootstrap bootkube.sh[7]: "
            words = (chance.randbytes(48).hex().translate(letters) for _ in range(1000))
            file.write("".join(f"{head}{forms[n % 4].format(word)}\n" for n, word in enumerate(words)))
            count += 1000
    return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--distinct", type=int, metavar="MIB")
    arguments = parser.parse_args()
    written = write_distinct(arguments.file, arguments.distinct) if arguments.distinct else write(arguments.file)
    print(f"{written} lines")
