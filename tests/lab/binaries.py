"""Installs the servers from conda-forge, once for each user, with nothing but Python."""

import asyncio
import fcntl
import os
import subprocess
import sys
from pathlib import Path

KUBERNETES = {"1.17": "1.17.5", "1.25": "1.25.3", "1.34": "1.34.3"}
ETCD = "3.4.16"
CACHE = Path(os.environ.get("FLEETWARD_LAB_CACHE") or Path.home() / ".cache" / "fleetward-lab")


def etcd() -> Path:
    return _installed("etcd", ETCD) / "bin" / "etcd"


def kube_apiserver(minor: str) -> Path:
    return _installed("kubernetes-server", KUBERNETES[minor]) / "bin" / "kube-apiserver"


def python(minor: str) -> Path:
    """For the ends of the supported range of ansible-core, which no one Python can run."""
    return _installed("python", minor) / "bin" / "python"


def _installed(package: str, version: str) -> Path:
    prefix = CACHE / f"{package}-{version}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            print(f"Installing {package} {version} into {CACHE}", file=sys.stderr)
            # In a process of its own, since the installer's threads do not mix with our later forks.
            subprocess.run([sys.executable, "-P", __file__, f"{package}={version}", prefix], check=True)
            (prefix / "complete").touch()
    return prefix


async def _install(spec: str, prefix: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(*sys.argv[1:]))
    os._exit(0)  # The installer's runtime can crash while the interpreter shuts down.
