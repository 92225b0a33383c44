"""Inputs for measuring journal_info.

python tests/benchmarks/journal_input.py FILE                    1.5 million lines of bootkube's journal
python tests/benchmarks/journal_input.py FILE --kubelet          as many of the kubelet's, with fresh numbers in each
python tests/benchmarks/journal_input.py FILE --distinct 1024    so many MiB in which every line differs
"""

import argparse
import os
import random
import re
from pathlib import Path

LINES = 1_500_000
BOOTKUBE = "journals/whole-4.18-bootkube-a.log"
KUBELET = "journals/whole-4.18-kubelet-bootstrap-a.log"

# Image digests stay, as they would in a real restart.
_CONTAINER_ID = re.compile(r"(?<!sha256:)\b[0-9a-f]{64}\b")
_NUMBER = re.compile(r"(\d+)")
_EXAMPLE = Path(__file__).parents[2] / "examples/journals/failed-install.log"


def real_log(name) -> Path | None:
    path = Path(os.environ.get("FLEETWARD_EXTERNAL_DATA") or "/nonexistent", name)
    return path if path.is_file() else None


def write_bootkube(path) -> int:
    """One whole install again and again, each time with fresh container ids. Returns the number of lines."""
    real = real_log(BOOTKUBE)
    text = real.read_text() if real else _generated()
    chance = random.Random(0)
    repeats = round(LINES / text.count("\n"))
    with open(path, "w") as file:
        for _ in range(repeats):
            file.write(_with_fresh_ids(text, chance))
    return repeats * text.count("\n")


def write_kubelet(path) -> int:
    """The kubelet's journal again and again, with other digits in every number of every message."""
    lines = []
    for line in real_log(KUBELET).read_text().splitlines():
        head, colon, message = line.partition(": ")
        if message.strip():
            lines.append((head + colon, _NUMBER.split(message)))
    chance = random.Random(3)
    repeats = round(LINES / len(lines))
    with open(path, "w") as file:
        for _ in range(repeats):
            for head, parts in lines:
                parts[1::2] = [f"{chance.randrange(10 ** len(old)):0{len(old)}}" for old in parts[1::2]]
                file.write(f"{head}{''.join(parts)}\n")
    return repeats * len(lines)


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
    parser.add_argument("--kubelet", action="store_true")
    arguments = parser.parse_args()
    if arguments.distinct:
        written = write_distinct(arguments.file, arguments.distinct)
    else:
        written = (write_kubelet if arguments.kubelet else write_bootkube)(arguments.file)
    print(f"{written} lines")
