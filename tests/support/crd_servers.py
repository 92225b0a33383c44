"""Loopback servers for what the lab cannot be: an API server that offers only v1beta1 CRDs, and webhooks."""

import base64
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LEGACY_CRDS = "/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions"


@contextmanager
def serve(answer, tls=None):
    """Yields the URL of a server that replies with `answer(method, path, body)`: a status, and JSON or text."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content = answer(self.command, self.path.partition("?")[0], json.loads(sent) if sent else None)
            body = content.encode() if isinstance(content, str) else json.dumps(content).encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/plain" if isinstance(content, str) else "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PUT = reply

        def log_message(self, *args):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    server = Server(("127.0.0.1", 0), Handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


class OldServer:
    """Kubernetes as OpenShift 4.2 had it. A test puts faults into `replies`, and reads `requests`."""

    def __init__(self, *definitions, version="v1.14.6+8fc50dea9"):
        self.requests = []
        self.replies = {
            "/version": (200, {"gitVersion": version}),
            "/api/v1/namespaces/kube-system": (200, {"kind": "Namespace", "metadata": {"uid": "old-cluster"}}),
            LEGACY_CRDS: (200, {"kind": "CustomResourceDefinitionList", "items": list(definitions)}),
        }
        groups = {"apiextensions.k8s.io": "v1beta1"}
        for definition in definitions:
            spec, names = definition["spec"], definition["spec"]["names"]
            served = groups[spec["group"]] = spec["versions"][0]["name"]
            self.replies[f"{LEGACY_CRDS}/{definition['metadata']['name']}"] = (200, definition)
            listing = self.replies.setdefault(f"/apis/{spec['group']}/{served}", (200, {"resources": []}))[1]
            row = {"name": names["plural"], "kind": names["kind"], "shortNames": names.get("shortNames")}
            listing["resources"].append(row)
        listed = [{"name": name, "versions": [{"version": served}]} for name, served in groups.items()]
        self.replies["/apis"] = (200, {"kind": "APIGroupList", "groups": listed})

    def __call__(self, method, path, body):
        self.requests.append((method, path))
        return self.replies.get(path, (404, "404 page not found\n"))


@contextmanager
def webhook(cluster, respond):
    """Yields a clientConfig for a webhook that answers each review with `respond(request)`."""

    def answer(method, path, review):
        response = {"uid": review["request"]["uid"], **respond(review["request"])}
        return 200, {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cluster.folder / "server.crt", cluster.folder / "server.key")
    with serve(answer, tls) as url:
        yield {"url": url, "caBundle": base64.b64encode(cluster.ca_file.read_bytes()).decode()}
