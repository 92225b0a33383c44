"""python floor.py URL CA TOKEN: the least that labelling Machines and deleting pods can cost in Python."""

import http.client
import json
import ssl
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

url, ca_file, token = sys.argv[1:]
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
tls.load_verify_locations(ca_file)
local = threading.local()
MACHINES = "/apis/machine.openshift.io/v1beta1/namespaces/openshift-machine-api/machines"
PODS = "/api/v1/namespaces/openshift-kube-apiserver/pods"
FIELDS = {"instance-type": "machineType", "region": "region", "zone": "zone"}


def request(method, path, body=None):
    if not hasattr(local, "connection"):
        local.connection = http.client.HTTPSConnection(url.removeprefix("https://"), context=tls)
    kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
    local.connection.request(
        method, path, body and json.dumps(body), {"Authorization": f"Bearer {token}", "Content-Type": kind}
    )
    return local.connection.getresponse().read()


def label(machine):
    spec = machine["spec"]["providerSpec"]["value"]
    labels = {f"machine.openshift.io/{name}": spec[field] for name, field in FIELDS.items()}
    request("PATCH", f"{MACHINES}/{machine['metadata']['name']}", {"metadata": {"labels": labels}})


def prune(pod):
    if int(pod["metadata"]["name"].split("-")[1]) <= 100:
        request("DELETE", f"{PODS}/{pod['metadata']['name']}")


with ThreadPoolExecutor(8) as threads:
    for path, change in ((MACHINES, label), (PODS, prune)):
        list(threads.map(change, json.loads(request("GET", path))["items"]))
