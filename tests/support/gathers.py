"""Real gathers from public repositories, which the project does not ship, and ways to make small ones."""

import io
import tarfile
import zipfile
from functools import cache

import yaml

from ansible_collections.fleetward.openshift.plugins.module_utils._sources.gather.source import open_gather
from support.external import external

MUST_GATHERS = ("mg-4.18-gcp", "mg-4.8-azure", "plugin-4.14-aws-odf-full")
INSIGHTS_ARCHIVES = ("insights-4.18-gcp-installing", "insights-docs-sample")
DUMPS = (
    "oc-4.14-degraded",
    "oc-4.14-paused-pool",
    "oc-4.16-compact-updating",
    "oc-4.16-pdb-blocks-drain",
    "oc-4.18-pool-updating",
)
GATHERS = (*MUST_GATHERS, *INSIGHTS_ARCHIVES, *DUMPS)


def gather_path(name):
    return external("gathers") / name


@cache
def real_gather(name):
    """The gather as a source. Tests share it, so that each file is parsed once; a folder holds nothing open."""
    with open_gather(str(gather_path(name))) as source:
        return source


PACKINGS = ("folder", "tar", "tar.gz", "tar.xz", "tar.bz2", "zip")
STARTED = "2026-03-02 10:00:00.5 +0100 CET m=+0.3\n"
ENDED = "2026-03-02 10:04:00.123456789 +0100 CET m=+240.1\n"


def item(api_version, kind, name, namespace=None, *, version="1", labels=None, **fields):
    metadata = {"name": name, "resourceVersion": version, "uid": f"uid-{name}"}
    metadata.update({key: value for key, value in (("namespace", namespace), ("labels", labels)) if value})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def list_of(*items, kind="List", api_version="v1"):
    return {"apiVersion": api_version, "items": list(items), "kind": kind, "metadata": {}}


def as_bytes(content):
    """Bytes stay, text is encoded, and anything else becomes YAML with sorted keys, as `oc` writes it."""
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else yaml.safe_dump(content)).encode()


def archive_bytes(files, packing):
    packed = io.BytesIO()
    if packing == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    else:
        with tarfile.open(fileobj=packed, mode="w:" + packing[4:]) as archive:
            for name, content in files.items():
                member = content if isinstance(content, tarfile.TarInfo) else tarfile.TarInfo(name)
                data = b"" if content is member else as_bytes(content)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def write_gather(path, files, packing="folder"):
    """`files` maps each path in the gather to its content."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if packing != "folder":
        path.write_bytes(archive_bytes(files, packing))
        return str(path)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(as_bytes(content))
    return str(path)


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def under(prefix, files):
    return {f"{prefix}/{name}": content for name, content in files.items()}


def small_inspection():
    """What `oc adm inspect` writes for a tiny cluster."""
    config = "config.openshift.io/v1"
    machines = {"group": "machine.openshift.io", "resource": "machines", "name": "", "namespace": "machine-api"}
    operator = item(config, "ClusterOperator", "machine-api", status={"relatedObjects": [machines]})
    release = item(config, "ClusterVersion", "version", spec={"clusterID": "11111111-0000-4000-8000-000000000000"})
    node = item("v1", "Node", "n1", status={"nodeInfo": {"kubeletVersion": "v1.31.4"}})
    pods = [
        item("v1", "Pod", "web", "apps", labels={"app": "web"}, status={"phase": "Running"}),
        item("v1", "Pod", "job", "apps", status={"phase": "Failed"}),
    ]
    return {
        "timestamp": STARTED + ENDED,
        "cluster-scoped-resources/config.openshift.io/clusteroperators.yaml": list_of(operator),
        "cluster-scoped-resources/config.openshift.io/clusteroperators/machine-api.yaml": operator,
        "cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml": release,
        "cluster-scoped-resources/config.openshift.io/nodes/cluster.yaml": item(config, "Node", "cluster"),
        "cluster-scoped-resources/core/nodes/n1.yaml": node,
        "namespaces/apps/apps.yaml": item("v1", "Namespace", "apps"),
        "namespaces/apps/core/pods.yaml": list_of(*pods, kind="PodList"),
        "namespaces/apps/pods/web/web.yaml": pods[0],
        "namespaces/apps/pods/web/web/web/logs/current.log": "kind: Pod\n" * 200,
        "namespaces/idle/core/pods.yaml": {"apiVersion": "v1", "items": None, "kind": "PodList"},
    }


IMAGE = "quay-io-must-gather-sha256-0123456789abcdef"


def small_must_gather():
    image = {**small_inspection(), "version": "openshift/must-gather\n4.18.0\n"}
    return {"timestamp": STARTED + ENDED, **under(IMAGE, image)}
