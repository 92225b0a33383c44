"""A real sshd on loopback, which lets the current user in with a key of its own."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from lab import processes


class Sshd:
    """Use it in a `with`. Without OpenSSH, the calling test is skipped."""

    def __init__(self, folder):
        self._program = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
        if not (self._program and shutil.which("ssh")):
            pytest.skip("install openssh-server and openssh-client")
        self.folder = Path(folder)
        self.port = processes.free_port()
        self.user = getpass.getuser()
        self.key = self.folder / "client"

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        for name in ("host", "client"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / name], check=True)
        (self.folder / "known_hosts").write_text(f"[127.0.0.1]:{self.port} {(self.folder / 'host.pub').read_text()}")
        (self.folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\n"
            f'HostKey "{self.folder}/host"\n'
            f'AuthorizedKeysFile "{self.key}.pub"\n'
            f"AllowUsers {self.user}\n"
            "AuthenticationMethods publickey\nPidFile none\nStrictModes no\nUsePAM no\n"
        )
        if os.geteuid() == 0:
            # sshd will not start as root without this folder, which a service manager would have made.
            os.makedirs("/run/sshd", exist_ok=True)
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        processes.start(self.folder, "sshd", [self._program, "-D", "-e", "-f", self.folder / "sshd_config"], False)
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        pytest.fail(f"sshd did not start: {self.log}")

    def stop(self):
        processes.kill(self.folder, "sshd")

    @property
    def log(self):
        return (self.folder / "sshd.log").read_text()

    @property
    def options(self):
        """For ssh, so that it uses none of the user's own settings, keys or known hosts."""
        settings = ("BatchMode=yes", "IdentitiesOnly=yes", f"UserKnownHostsFile={self.folder}/known_hosts")
        return ["-F", "/dev/null", "-i", str(self.key), *(f"-o{setting}" for setting in settings)]

    @property
    def command(self):
        """Put before a command to run it over SSH."""
        return ["ssh", *self.options, "-p", str(self.port), f"{self.user}@127.0.0.1"]
