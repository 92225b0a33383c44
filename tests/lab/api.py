"""The lab's own client. It shares no code with the collection, so it can check the collection's work."""

import json
import ssl
from concurrent.futures import ThreadPoolExecutor

import urllib3

USER_AGENT = "lab"
TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"


class ApiError(Exception):
    def __init__(self, status, text):
        super().__init__(f"{status}: {text}")
        self.status = status


def collection_path(obj) -> str:
    root = "/api/v1" if obj["apiVersion"] == "v1" else f"/apis/{obj['apiVersion']}"
    namespace = obj["metadata"].get("namespace")
    return f"{root}{f'/namespaces/{namespace}' if namespace else ''}/{obj['kind'].lower()}s"


def object_path(obj) -> str:
    return f"{collection_path(obj)}/{obj['metadata']['name']}"


class Api:
    def __init__(self, url, ca_file, token):
        self.url = url
        self._headers = {"Authorization": f"Bearer {token}", "User-Agent": USER_AGENT}
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.load_verify_locations(ca_file)
        self._pool = urllib3.PoolManager(ssl_context=tls, maxsize=8, timeout=60, retries=False)

    def request(self, method, path, body=None, accept="application/json"):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {**self._headers, "Accept": accept, "Content-Type": kind}
        payload = None if body is None else json.dumps(body, default=str)
        reply = self._pool.request(method, self.url + path, body=payload, headers=headers)
        if reply.status >= 300:
            raise ApiError(reply.status, reply.data.decode())
        return json.loads(reply.data) if reply.data.startswith(b"{") else reply.data.decode()

    def get(self, path):
        return self.request("GET", path)

    def items(self, path):
        return self.get(path)["items"]

    def names(self, path):
        return sorted(item["metadata"]["name"] for item in self.items(path))

    def table(self, path):
        """The rows that `oc get` would print, as dicts by column name."""
        table = self.request("GET", path, accept=TABLE)
        columns = [column["name"] for column in table["columnDefinitions"]]
        return [dict(zip(columns, row["cells"], strict=True)) for row in table["rows"]]

    def patch(self, path, body):
        return self.request("PATCH", path, body)

    def delete(self, path):
        """Delete an object or a whole collection at once. One that is not there is fine."""
        try:
            self.request("DELETE", path, {"kind": "DeleteOptions", "apiVersion": "v1", "gracePeriodSeconds": 0})
        except ApiError as error:
            if error.status != 404:
                raise

    def create(self, obj):
        """Create an object and, as the lab has no controllers to do it, write its status."""
        created = self.request("POST", collection_path(obj), obj)
        if obj.get("status") and created.get("status") != obj["status"] and obj["kind"] != "CustomResourceDefinition":
            created = self.patch(f"{object_path(obj)}/status", {"status": obj["status"]})
        return created

    def create_all(self, objects):
        with ThreadPoolExecutor(4) as threads:
            return list(threads.map(self.create, objects))

    def close(self):
        self._pool.clear()
