"""Servers that can be found and stopped again, by this process or a later one."""

import contextlib
import ctypes
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_children = {}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def start(folder: Path, name: str, command: list, detach: bool) -> None:
    """Unless detached, the server dies with the calling thread, however that ends."""
    prctl = ctypes.CDLL(None).prctl
    with open(folder / f"{name}.log", "ab") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            preexec_fn=None if detach else lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
        )
    _children[process.pid] = process
    (folder / f"{name}.pid").write_text(str(process.pid))


def running(folder: Path, name: str) -> int | None:
    """The server's process id. Ids are reused, so the process must also name our folder."""
    try:
        pid = int((folder / f"{name}.pid").read_text())
        return pid if str(folder).encode() in Path(f"/proc/{pid}/cmdline").read_bytes() else None
    except (OSError, ValueError):
        return None


def kill(folder: Path, name: str) -> None:
    if pid := running(folder, name):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        if pid in _children:
            _children.pop(pid).wait()
        while running(folder, name):
            time.sleep(0.02)
