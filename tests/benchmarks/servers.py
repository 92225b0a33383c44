"""The lab servers of a benchmark. Contenders reach each through a relay, which counts the bytes that it sends them."""

import select
import socket
import threading
from contextlib import ExitStack, contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from lab import openshift
from lab.api import Api
from lab.cluster import Cluster


class Relay(ThreadingTCPServer):
    """Passes TLS through as it is, so the count is the same for any client, and includes handshakes and headers."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Relayed)
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        self.port = port
        self.bytes_sent = 0
        self.counting = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Relayed(BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.port)) as upstream, suppress(OSError):
            other = {self.request: upstream, upstream: self.request}
            for side in other:
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for side in select.select(list(other), [], [])[0]:
                    if not (data := side.recv(2**20)):
                        return
                    if side is upstream:
                        with self.server.counting:
                            self.server.bytes_sent += len(data)
                    other[side].sendall(data)


class MeteredCluster(Cluster):
    def __init__(self, folder):
        super().__init__(folder)
        self.api = Api(self.url, self.ca_file, self.tokens["admin"])  # The benchmark's own requests are not counted.
        self.relay = Relay(self.port)
        self.url = self.relay.url

    def stop(self):
        super().stop()
        self.relay.shutdown()
        self.relay.server_close()


class Servers:
    """Each case starts its own, so that none is measured beside what another has left."""

    def __init__(self, folder):
        self._folder = folder
        self._started = 0

    @contextmanager
    def bare(self):
        self._started += 1
        cluster = MeteredCluster.start(self._folder / f"cluster-{self._started}")
        try:
            yield cluster
        finally:
            cluster.stop()

    @contextmanager
    def dressed(self, count=1):
        with ExitStack() as stack:
            yield [openshift.dress(stack.enter_context(self.bare())) for _ in range(count)]
