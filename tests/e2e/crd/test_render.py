"""Builds with the real kustomize and helm, on local files only."""

import json
import os

import pytest

from lab import binaries
from support.ansible import run_job
from support.crd_shapes import INTEGER, STRING, outcomes, record, severities, with_spec, write_files

SECRET = "s3cr3t"
WIDGETS = with_spec("Widget", {**record(text=STRING, size=INTEGER), "required": ["text"]})
WIDGET = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: sample\n"
BASE = {"base/kustomization.yaml": "resources: [widget.yaml]\n", "base/widget.yaml": f"{WIDGET}spec:\n  size: 1\n"}
CHART = {"shop/Chart.yaml": "apiVersion: v2\nname: store\nversion: 1.0.0\n", "shop/values.yaml": "size: big\n"}


@pytest.fixture
def render(tmp_path, monkeypatch):
    programs = [
        binaries.program("kustomize", "kustomize", "5.8.1"),
        binaries.program("helm", "kubernetes-helm", "4.2.0"),
    ]
    monkeypatch.setenv("PATH", os.pathsep.join(str(program.parent) for program in programs))

    def run(files, **args):
        folder = write_files(tmp_path / "my $repo; é", files)
        result = run_job("crd_field_info", crd_files=[WIDGETS], manifests=folder, render=True, **args)
        assert SECRET not in json.dumps(result)
        return json.loads(json.dumps(result, ensure_ascii=False).replace(f"{folder.name}/", ""))

    return run


def messages(result):
    return [finding["message"] for finding in result["findings"] if finding["severity"] != "info"]


def fake_program(tmp_path, monkeypatch, name, script):
    path = write_files(tmp_path / "bin", {name: f"#!/bin/sh\n{script}\n"}) / name
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(path.parent))


def test_overlays_are_checked_and_point_back_to_their_files(render):
    result = render(
        {
            **BASE,
            "bare/kustomization.yaml": "resources: [../base]\nnamePrefix: bare-\n",
            "good/kustomization.yaml": "resources: [../base]\npatches: [{path: text.yaml}]\n",
            "good/text.yaml": f"{WIDGET}spec:\n  text: {SECRET}\n",
            "typo/kustomization.yaml": "resources: [../base]\npatches: [{path: text.yaml}]\n",
            "typo/text.yaml": f"{WIDGET}spec:\n  text: a\n  sise: {SECRET}\n",
        }
    )

    assert messages(result) == [
        "base/widget.yaml:5 (built by bare): spec.text is required, but has no value.",
        "typo/text.yaml:7 (built by typo): spec.sise is not in the schema, so the server silently drops it; "
        "did you mean 'size'?",
    ]
    assert outcomes(result)["base/widget.yaml:1 Widget/sample (built by good)"] == "accepted"
    assert outcomes(result)["base/widget.yaml"] == "not_checked"


def test_chart_is_checked_with_its_default_values(render):
    library = {"lib/Chart.yaml": "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n"}

    result = render(
        {**CHART, **library, "shop/templates/a.yaml": f"{WIDGET}spec: {{text: a, size: {{{{ .Values.size }}}}}}\n"}
    )

    assert messages(result) == ["shop/templates/a.yaml (built by shop): spec.size must be of type integer, not string."]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a/kustomization.yaml": "resources: [gone.yaml]\n"}, "a file that it names does not exist"),
        ({"a/kustomization.yaml": "resources: [../b]\n", "b/kustomization.yaml": "resources: [../a]\n"}, "a cycle"),
        ({**CHART, "shop/templates/a.yaml": f'{{{{ fail "{SECRET}" }}}}'}, "it needs values"),
    ],
    ids=["missing", "cycle", "chart"],
)
def test_failed_build_is_unknown_and_quotes_nothing(render, files, cause):
    result = render(files)

    assert cause in messages(result)[0]
    assert severities(result) - {"info"} == {"unknown"}


def test_no_plugin_runs(render, tmp_path):
    plugin = write_files(tmp_path, {"plugin.sh": f"#!/bin/sh\n: > {tmp_path}/ran\n"}) / "plugin.sh"
    plugin.chmod(0o755)
    annotations = {"config.kubernetes.io/function": f"exec: {{path: {plugin}}}"}
    config = {"apiVersion": "a.test/v1", "kind": "Maker", "metadata": {"name": "a", "annotations": annotations}}

    result = render({"a/kustomization.yaml": "generators: [maker.yaml]\n", "a/maker.yaml": config})

    assert messages(result) == ["a/kustomization.yaml was not built, because it needs a plugin."]
    assert not (tmp_path / "ran").exists()


def test_missing_programs_are_named_and_the_files_are_still_checked(render, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    result = render({**BASE, **CHART})

    assert [finding["code"] for finding in result["findings"]][:3] == ["program_missing", "required", "program_missing"]
    assert messages(result)[2] == "Helm charts were not built, because helm is not on the PATH."


def test_oc_stands_in_for_kustomize(render, tmp_path, monkeypatch):
    kustomize = binaries.program("kustomize", "kustomize", "5.8.1")
    fake_program(tmp_path, monkeypatch, "oc", f'[ "$1" = kustomize ] && exec {kustomize} build "$2"')

    assert outcomes(render(BASE))["base/widget.yaml:1 Widget/sample (built by base)"] == "required"


@pytest.mark.parametrize("option", ["deadline", "render_deadline"])
def test_build_is_stopped_at_the_deadline(render, tmp_path, monkeypatch, option):
    fake_program(tmp_path, monkeypatch, "kustomize", "exec /bin/sleep 600")

    assert "did not finish within the deadline" in messages(render(BASE, **{option: "200ms"}))[0]
