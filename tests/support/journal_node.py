"""A stand-in bootstrap node on loopback: a real journal, sshd and gateway, and a link that can be cut."""

import contextlib
import getpass
import os
import select
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from lab import processes
from support.journals import digest, export, healthy_install

_PLACES = f"{os.environ['PATH']}:/usr/sbin:/usr/lib/systemd:/lib/systemd"
_PROGRAMS = (
    "journalctl",
    "systemd-journal-remote",
    "systemd-journal-gatewayd",
    "systemd-socket-activate",
    "sshd",
    "ssh",
)


def program(name):
    if not all(shutil.which(each, path=_PLACES) for each in _PROGRAMS):
        pytest.skip("install the Debian packages openssh-server, systemd and systemd-journal-remote")
    return shutil.which(name, path=_PLACES)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition was never met"
        time.sleep(0.02)


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Journal:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir()
        self._boot = 0

    def add(self, lines):
        command = [program("systemd-journal-remote"), "-o", self.folder / f"boot-{self._boot}.journal", "-"]
        data = export(lines, _BOOT_ID=digest(self._boot)[:32])
        subprocess.run(command, input=data, check=True, capture_output=True)

    def reboot(self, keep=True):
        """Without `keep`, the journal was in memory only."""
        self._boot += 1
        for path in [] if keep else self.folder.iterdir():
            path.unlink()

    def save(self, form):
        command = [program("journalctl"), "-D", self.folder, "--no-pager", "--all", "-o", form]
        return subprocess.run(command, check=True, capture_output=True, env={"TZ": "UTC"}).stdout


@contextlib.contextmanager
def _server(folder, name, command, port):
    processes.start(folder, name, command, detach=False)
    try:
        eventually(lambda: _listens(port))
        yield port
    finally:
        processes.kill(folder, name)


@contextlib.contextmanager
def sshd(folder):
    """Yields the inventory variables of a host that it serves."""
    server, port = program("sshd"), processes.free_port()
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    (folder / "known").write_text(f"node {(folder / 'host.pub').read_text()}")
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
        "PidFile none\nStrictModes no\nPasswordAuthentication no\nMaxStartups 100\nKexAlgorithms curve25519-sha256\n"
    )
    with _server(folder, "sshd", [server, "-D", "-e", "-f", folder / "sshd_config"], port):
        yield {
            "ansible_host": "127.0.0.1",
            "ansible_port": port,
            "ansible_user": getpass.getuser(),
            "ansible_ssh_private_key_file": folder / "user",
            "ansible_ssh_args": "-F none -o IdentitiesOnly=yes -o HostKeyAlias=node",
            "ansible_ssh_common_args": f"-o UserKnownHostsFile={folder}/known",
            "ansible_python_interpreter": "/nonexistent/python",
        }


def gateway(folder, journal, *options):
    port = processes.free_port()
    command = [program("systemd-socket-activate"), "-l", f"127.0.0.1:{port}", program("systemd-journal-gatewayd")]
    return _server(folder, f"gateway-{port}", [*command, "-D", journal.folder, *options], port)


def demanding_tls(certificate, key, authority):
    """Debian's gateway cannot ask for a client certificate, so a Link with this context does."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    context.load_verify_locations(authority)
    context.verify_mode = ssl.CERT_REQUIRED
    return context


class Link:
    """Forwards a port. It can be down, or frozen, or break each connection after `cut_after` bytes of answer."""

    def __init__(self, target, tls=None):
        self.down = self.frozen = False
        self.cut_after = None
        self.cuts = 0
        self._target, self._tls = target, tls
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.down = True
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError), client, socket.create_connection(("127.0.0.1", self._target)) as server:
            if not self._tls:
                self._forward(client, server)
                return
            with self._tls.wrap_socket(client.dup(), server_side=True, do_handshake_on_connect=False) as secured:
                try:
                    secured.do_handshake()
                except ssl.SSLError:
                    # Closing with the request unread would reset the connection before the alert arrives.
                    client.settimeout(1)
                    while client.recv(65536):
                        pass
                else:
                    self._forward(secured, server)

    def _forward(self, client, server):
        sent = 0
        while not self.down:
            for ready in select.select([client, server], [], [], 0.05)[0]:
                if not (data := ready.recv(65536)):
                    return
                if self.frozen:
                    continue
                if ready is client:
                    server.sendall(data)
                elif (limit := self.cut_after) is not None and sent + len(data) > limit:
                    client.sendall(data[: max(0, limit - sent)])
                    self.cuts += 1
                    return
                else:
                    client.sendall(data)
                    sent += len(data)


if __name__ == "__main__":
    Journal(sys.argv[1]).add(healthy_install())
