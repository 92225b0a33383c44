"""OpenShift's own CRDs, from files and on real servers."""

import pytest
import yaml

from lab import crds
from support.ansible import run_job
from support.crd_agreement import lost_paths, write_and_read
from support.crd_servers import OldServer, serve
from support.crd_shapes import machine_config, problems
from support.external import external

FIELDS = ["MachineConfig.spec.config.passwd", "machineconfigs.spec.config.passwd.users[].passwordHash"]
HASH = "spec.config.passwd.users[0].passwordHash"

# release: its Kubernetes version, and the verdicts on passwd and passwordHash there
MACHINE_CONFIGS = {
    "4.1": ("1.13.4", "preserved", "preserved"),
    "4.2-31fed931": ("1.14.6", "client_rejected", "client_rejected"),
    "4.2-fixed": ("1.14.6", "declared", "client_rejected"),
    "4.3": ("1.16.2", "declared", "preserved"),
    "4.6": ("1.19.0", "declared", "pruned"),
    "4.12": ("1.25.3", "declared", "pruned"),
    "4.14": ("1.27.6", "declared", "declared"),
    "current": ("1.34.3", "preserved", "preserved"),
}


def crd_file(release):
    return external(f"upstream/crds/machineconfigs-{release}.yaml")


@pytest.mark.parametrize("release", MACHINE_CONFIGS)
def test_machine_config_from_its_file(release):
    version, *verdicts = MACHINE_CONFIGS[release]

    result = run_job("crd_field_info", crd_files=crd_file(release), kubernetes_version=version, fields=FIELDS)

    passwd, password_hash = result["fields"]
    assert [passwd["verdict"], password_hash["verdict"]] == verdicts
    assert passwd["usable"] or "RHBA-2020:0523" in passwd["remedy"]
    assert password_hash["usable"] or "4.13" in password_hash["remedy"]


@pytest.mark.parametrize("release", ["4.1", "4.2-31fed931", "4.2-fixed"])
def test_machine_config_on_a_v1beta1_server(release):
    version, *verdicts = MACHINE_CONFIGS[release]

    with serve(OldServer(yaml.safe_load(crd_file(release).read_text()), version=version)) as url:
        result = run_job("crd_field_info", host=url, fields=FIELDS)

    assert [item["verdict"] for item in result["fields"]] == verdicts


@pytest.mark.parametrize("release", MACHINE_CONFIGS)
def test_machine_config_on_a_real_server(lab, release):
    definition = yaml.safe_load(crd_file(release).read_text())
    server = lab.bare("crd", "1.17" if definition["apiVersion"].endswith("beta1") else "1.34")
    crds.install(server.api, definition)
    obj = machine_config(passwordHash="$6$hash", sshAuthorizedKeys=["ssh-ed25519 AAAA"])

    result = run_job("crd_field_info", kubeconfig=server.kubeconfig(), fields=FIELDS, manifests=[obj])

    lost = {HASH} if MACHINE_CONFIGS[release][2] == "pruned" else set()
    assert lost_paths(obj, write_and_read(server, obj)) == set(problems(result["manifests"][0])) == lost
    assert [item["usable"] for item in result["fields"]] == [True, not lost]


def test_every_upstream_crd_can_be_read():
    files = sorted(external("upstream/crds").glob("*.yaml"))
    kinds = [yaml.load(file.read_text(), yaml.CSafeLoader)["spec"]["names"]["kind"] for file in files]

    results = [
        run_job("crd_field_info", crd_files=file, fields=[f"{kind}.spec"])
        for file, kind in zip(files, kinds, strict=True)
    ]

    assert len(files) > len(MACHINE_CONFIGS)
    assert [(result["fields"][0]["usable"], result["findings"]) for result in results] == [(True, [])] * len(files)
