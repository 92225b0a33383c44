"""Runs the examples of the README, the manual, the roles and the modules, as they are written."""

import re
import shutil
import subprocess
import tarfile

import pytest
import yaml

from lab import crds, objects, openshift
from support.ansible import ROOT, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("roles/*/README.md"))]
MANIFEST = {
    "apiVersion": "machineconfiguration.openshift.io/v1",
    "kind": "MachineConfig",
    "metadata": {"name": "99-ssh"},
    "spec": {"config": {"passwd": {"users": [{"name": "core"}]}}},
}
# These need a node to watch, or a second worker. The journal and runner tests run their like.
ELSEWHERE = re.compile(r"journal_watch|watch_bootstrap|openshift_bootstrap|run-slice")


def blocks(page, *languages):
    found = re.findall(r"^ *```(\w+)\n(.*?)^ *```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [text for language, text in found if language in languages and not ELSEWHERE.search(text)]


def commands(page):
    return [text.strip() for text in blocks(page, "sh", "console") if text.lstrip().startswith("ansible-playbook")]


@pytest.fixture
def home(cluster, tmp_path):
    """A folder with the files that the examples name, for a cluster that needs remediating."""
    cluster.api.create(objects.gcp_machine("m"))
    openshift.add_revisions(cluster, 6)
    kubeconfig = cluster.kubeconfig().read_text()
    files = {
        "clusters/prod.kubeconfig": kubeconfig,
        "prod.kubeconfig": kubeconfig,
        "inventory.yml": "openshift_clusters: {hosts: {prod: {fleetward_kubeconfig: prod.kubeconfig}}}",
        "manifests/ssh.yaml": yaml.safe_dump(MANIFEST),
        "ssh-keys.yaml.j2": yaml.safe_dump(MANIFEST),
        "next-release/crd.yaml": yaml.safe_dump(crds.machine_config()),
        "release-manifests/crd.yaml": yaml.safe_dump(crds.machine_config()),
        "bootkube.log": (ROOT / "examples/journals/failed-install.log").read_text(),
        "my-rules.yml": next(text for text in blocks(ROOT / "docs/journals.md", "yaml") if "rules:" in text),
        "reports/yesterday/fleet.json": (ROOT / "tests/unit/core/stored/plan-1.json").read_text(),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    shutil.copytree(ROOT / "examples/journals", tmp_path / "examples/journals")
    with tarfile.open(tmp_path / "log-bundle-20260114101500.tar.gz", "w:gz") as bundle:
        bundle.add(tmp_path / "bootkube.log", "log-bundle-20260114101500/bootstrap/journals/bootkube.log")
    return tmp_path


def shell(command, home):
    done = subprocess.run(
        command,
        shell=True,
        cwd=home,
        env=environment(HOME=home),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_a_pages_commands_in_order(home, page):
    for command in commands(page):
        status, output = shell(command, home)
        # The example journal is of a failed install, and finding its fault fails the run.
        assert status == (2 if "diagnose_bootstrap" in command else 0), output
        assert "Report: " in output
        assert not re.search(r"\b(incomplete|not_run)\b", output), output


def test_tasks_and_plays(home):
    texts = [text for page in PAGES for text in blocks(page, "yaml")]
    modules = (path.read_text() for path in sorted(ROOT.glob("plugins/modules/*.py")))
    texts += [re.search(r'EXAMPLES = r?"""(.*?)"""', source, re.DOTALL)[1] for source in modules]
    examples = [yaml.safe_load(text) for text in texts if "fleetward.openshift." in text and not ELSEWHERE.search(text)]
    setting = {"hosts": "openshift_clusters", "connection": "local", "gather_facts": False}
    plays = [
        play
        for example in examples
        if isinstance(example, list)
        for play in (example if "hosts" in example[0] else [{**setting, "tasks": example}])
    ]
    assert len(plays) >= 16
    (home / "examples.yml").write_text(yaml.safe_dump(plays, sort_keys=False))
    status, output = shell("ansible-playbook -i inventory.yml examples.yml", home)
    assert status == 0, output


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("module", [path.stem for path in ROOT.glob("plugins/modules/*.py")]),
        ("role", [path.name for path in ROOT.glob("roles/*")]),
        ("inventory", ["kubeconfig"]),
        ("lookup", [path.stem for path in ROOT.glob("plugins/lookup/*.py")]),
    ],
)
def test_ansible_doc(tmp_path, kind, names):
    status, output = shell(
        f"ansible-doc -t {kind} " + " ".join(f"fleetward.openshift.{name}" for name in names), tmp_path
    )
    assert (status, "WARNING" in output) == (0, False), output
    assert [name for name in names if f"fleetward.openshift.{name}" not in output.lower()] == []


def test_links_lead_somewhere():
    def anchors(page):
        titles = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            assert not anchor or anchor in anchors(target), (page, anchor)
