"""One lab cluster: an etcd and a kube-apiserver, with everything they keep in one folder."""

import base64
import json
import secrets
import shutil
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import urllib3
import yaml

from . import binaries, pki, processes
from .api import USER_AGENT, Api, ApiError

USERS = {
    "admin": "admin,1,system:masters",
    "auditor": "system:serviceaccount:fleetward:auditor,2",
    "remediator": "system:serviceaccount:fleetward:remediator,3",
    "nobody": "nobody,4",
}
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["ResponseComplete"],
    "rules": [{"level": "None", "users": ["system:apiserver"]}, {"level": "Metadata"}],
}


class LabError(Exception):
    pass


def wait_for(condition, what, seconds=120):
    end = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > end:
            raise LabError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return value


class Cluster:
    """Reattaches to a folder that `Cluster.launch` has set up."""

    def __init__(self, folder: Path):
        self.folder = Path(folder).resolve()
        self.name = self.folder.name
        self.ca_file = self.folder / "ca.crt"
        self._state = json.loads((self.folder / "state.json").read_text())
        self.kubernetes = self._state["kubernetes"]
        self.tokens = self._state["tokens"]
        self.port = self._state["ports"][0]
        self.url = f"https://127.0.0.1:{self.port}"

    @classmethod
    def start(cls, folder: Path, kubernetes="1.34", detach=False) -> "Cluster":
        """A bare, ready API server. Another process can take a port before we bind it, so it tries three times."""
        for tries_left in (2, 1, 0):
            cluster = cls._launch(Path(folder).resolve(), kubernetes, detach)
            try:
                cluster._wait_until_ready()
                break
            except BaseException as error:
                cluster.stop()
                if not (tries_left and isinstance(error, LabError)):
                    raise
                shutil.rmtree(cluster.folder)
        return cluster

    @classmethod
    def _launch(cls, folder, kubernetes, detach):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        pki.create(folder)
        tokens = {user: secrets.token_hex(20) for user in USERS}
        ports = [processes.free_port() for _ in range(3)]
        state = {"kubernetes": kubernetes, "tokens": tokens, "ports": ports, "detach": detach}
        (folder / "state.json").write_text(json.dumps(state))
        (folder / "tokens.csv").write_text("".join(f"{tokens[user]},{row}\n" for user, row in USERS.items()))
        (folder / "audit-policy.json").write_text(json.dumps(AUDIT_POLICY))
        cluster = cls(folder)
        for user in USERS:
            cluster.kubeconfig(user).write_text(yaml.safe_dump(cluster.kubeconfig_data(user)))
        binaries.kube_apiserver(kubernetes)
        cluster._start_etcd()
        cluster._start_apiserver()
        return cluster

    def _start_etcd(self):
        client, peer = (f"http://127.0.0.1:{port}" for port in self._state["ports"][1:])
        flags = [
            f"--data-dir={self.folder}/etcd",
            f"--listen-client-urls={client}",
            f"--advertise-client-urls={client}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
        ]
        processes.start(self.folder, "etcd", [binaries.etcd(), *flags], self._state["detach"])

    def _start_apiserver(self):
        folder = self.folder
        flags = [
            f"--etcd-servers=http://127.0.0.1:{self._state['ports'][1]}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            f"--tls-cert-file={folder}/server.crt",
            f"--tls-private-key-file={folder}/server.key",
            f"--client-ca-file={folder}/ca.crt",
            f"--token-auth-file={folder}/tokens.csv",
            f"--service-account-key-file={folder}/server.key",
            f"--audit-policy-file={folder}/audit-policy.json",
            f"--audit-log-path={folder}/audit.log",
            "--audit-log-maxsize=2000",
            "--authorization-mode=RBAC",
            "--disable-admission-plugins=ServiceAccount",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=127.1.0.0/24",
        ]
        if self.kubernetes == "1.17":
            flags.append("--insecure-port=0")
        else:
            flags += ["--service-account-issuer=lab", f"--service-account-signing-key-file={folder}/server.key"]
        processes.start(folder, "apiserver", [binaries.kube_apiserver(self.kubernetes), *flags], self._state["detach"])

    def _wait_until_ready(self):
        def ready():
            try:
                return self.api.get("/readyz") == "ok" and self.api.get("/api/v1/namespaces/kube-system")
            except (ApiError, urllib3.exceptions.HTTPError):
                for name in ("etcd", "apiserver"):
                    if not processes.running(self.folder, name):
                        log = (self.folder / f"{name}.log").read_text()[-2000:]
                        raise LabError(f"{name} of {self.name} stopped:\n{log}") from None
                return False

        time.sleep(0.2)
        wait_for(ready, f"the API server in {self.folder}")

    @cached_property
    def api(self) -> Api:
        return Api(self.url, self.ca_file, self.tokens["admin"])

    def kubeconfig(self, user="admin") -> Path:
        return self.folder / f"{user}.kubeconfig"

    def kubeconfig_data(self, user="admin", server=None):
        authority = base64.b64encode(self.ca_file.read_bytes()).decode()
        cluster = {"server": server or self.url, "certificate-authority-data": authority}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": self.name,
            "clusters": [{"name": self.name, "cluster": cluster}],
            "users": [{"name": f"{user}/{self.name}", "user": {"token": self.tokens[user]}}],
            "contexts": [{"name": self.name, "context": {"cluster": self.name, "user": f"{user}/{self.name}"}}],
        }

    @contextmanager
    def recording(self):
        """Yields a list that, after the block, holds the audit log's event of each request but the lab's own."""
        log = self.folder / "audit.log"
        offset, events = log.stat().st_size, []
        yield events
        with open(log) as file:
            file.seek(offset)
            events += [event for event in map(json.loads, file) if event.get("userAgent") != USER_AGENT]

    def kill_apiserver(self):
        processes.kill(self.folder, "apiserver")

    def restart_apiserver(self):
        self.kill_apiserver()
        self._start_apiserver()
        self._wait_until_ready()

    def stop(self):
        self.kill_apiserver()
        processes.kill(self.folder, "etcd")
