"""Objects inside Policies and Templates, and configuration inside opaque subtrees."""

import textwrap

import pytest

from lab import crds
from support.crd_shapes import OPEN, crd, machine_config, problems, record, severities, with_spec

POLICIES = "policy.open-cluster-management.io"
INNER = "spec.policy-templates[0].objectDefinition.spec.object-templates[0].objectDefinition."


def widget(name="sample", **spec):
    return {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name}, "spec": spec}


def policy(obj, compliance="musthave"):
    def of_kind(kind, spec):
        return {"apiVersion": f"{POLICIES}/v1", "kind": kind, "metadata": {"name": "a"}, "spec": spec}

    inner = of_kind(
        "ConfigurationPolicy", {"object-templates": [{"complianceType": compliance, "objectDefinition": obj}]}
    )
    return of_kind("Policy", {"remediationAction": "Inform", "policy-templates": [{"objectDefinition": inner}]})


def template(obj):
    content = {"metadata": {"name": "a"}, "parameters": [{"name": "SIZE"}], "objects": [obj]}
    return {"apiVersion": "template.openshift.io/v1", "kind": "Template", **content}


@pytest.fixture
def check_policy(check, widgets):
    needs_action = {**OPEN, "required": ["remediationAction"]}
    definitions = [widgets, with_spec("ConfigurationPolicy", needs_action, POLICIES), crd("Policy", POLICIES)]
    return lambda manifest: check(crd_files=definitions, manifests=manifest)


@pytest.mark.parametrize(
    ("obj", "expected"),
    [
        (widget(users=[{"keys": []}], text=None), {}),
        ({"apiVersion": "example.com/v1", "kind": "Widget"}, {}),
        (widget("{{hub .Name hub}}", size='{{ fromConfigMap "a" "b" "c" | toInt }}', text="{{ name }}"), {}),
        (widget(**{"{{ .key }}": 1}), {}),
        (widget(sise=1, mode="Slow"), {"spec.sise": "pruned", "spec.mode": "not_in_enum"}),
        ({"apiVersion": "batch/v1beta1", "kind": "CronJob"}, {"": "not_served"}),
    ],
    ids=str,
)
def test_object_in_a_policy(check_policy, obj, expected):
    [item] = check_policy(policy(obj))["manifests"]

    assert problems(item) == {f"{INNER}{path}".rstrip("."): code for path, code in expected.items()}
    assert item["usable"] is (not expected)


def test_fault_in_what_a_cluster_must_not_have_is_a_warning(check_policy):
    assert severities(check_policy(policy(widget(sise=1), "mustnothave"))) == {"warning"}


@pytest.mark.parametrize("obj", [{"apiVersion": "other.test/v1", "kind": "Thing"}, {"kind": "{{ .kind }}"}, None])
def test_object_that_cannot_be_judged_is_listed_as_unchecked(check_policy, obj):
    [item] = check_policy(policy(obj))["manifests"]

    assert item["usable"] is True
    assert INNER.rstrip(".") in [part["path"] for part in item["unchecked"]]


RAW = """\
{{- /* A comment
       of two lines */ -}}
{{hub range $name := .names hub}}
- complianceType: musthave
  objectDefinition:
    apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: {{ printf "%s" "{{hub $name hub}}" }}
    spec:
      {{ if .small }}
      size: {{ .size }}
      {{ else }}
      size: 5
      {{ end }}
      {{ .more | toYaml }}
      sise: 1
{{hub end hub}}
"""


def raw_policy(text):
    head = f"apiVersion: {POLICIES}/v1\nkind: ConfigurationPolicy\nmetadata: {{name: a}}\n"
    return f"{head}spec:\n  remediationAction: inform\n  object-templates-raw: |\n{textwrap.indent(text, '    ')}"


def test_raw_templates_are_read_without_their_actions(check_policy):
    [finding] = check_policy(raw_policy(RAW))["findings"]

    assert finding["message"].startswith("manifests[0]:23: In Widget/{{...}}: spec.sise is not in the schema")


def test_raw_templates_that_need_rendering_are_unchecked(check_policy):
    [item] = check_policy(raw_policy("{{ .everything }}\n"))["manifests"]

    assert (item["usable"], item["unchecked"][0]["path"]) == (True, "spec.object-templates-raw")


@pytest.mark.parametrize(
    ("obj", "expected"),
    [
        (widget("a-${SIZE}", size="${{SIZE}}", mode="${SIZE}"), {}),
        (widget(size="${SIZE}"), {"spec.size": "ambiguous"}),
        (widget(mode="${UNDECLARED}"), {"spec.mode": "not_in_enum"}),
        (widget(users=[{}], sise="${SIZE}"), {"spec.users[0].name": "required", "spec.sise": "pruned"}),
    ],
    ids=str,
)
def test_object_in_a_template(check, obj, expected):
    [item] = check(manifests=template(obj))["manifests"]

    assert problems(item) == {f"objects[0].{path}": code for path, code in expected.items()}


@pytest.mark.parametrize(
    ("version", "config", "said"),
    [
        ("3.2.0", {"storage": {"files": [{"path": "/a", "contents": {"source": "data:,"}}]}}, None),
        ("2.2.0", {"networkd": {}, "storage": {"files": [{"filesystem": "root"}]}}, None),
        ("3.2.0", {"passwd": {"users": [{"sshAuthorisedKeys": []}]}}, "did you mean 'sshAuthorizedKeys'?"),
        ("3.2.0", {"kernelArguments": {}}, "is no key of Ignition 3.2.0; it came with 3.3.0."),
        ("3.4.0", {"storage": {"files": [{"filesystem": "root"}]}}, "it ended with 2.2.0."),
        (None, {"paswd": {}}, "is no key of any Ignition version"),
        ("9.0.0", {"future": {}}, None),
    ],
)
def test_ignition_keys(check, version, config, said):
    obj = {**machine_config(), "spec": {"config": {"ignition": {"version": version}, **config}}}

    [item] = check(crd_files=[crds.machine_config()], manifests=obj)["manifests"]

    assert [(p["code"], p["severity"], said in p["message"]) for p in item["problems"]] == (
        [("unknown_setting", "warning", True)] if said else []
    )
    assert (item["usable"], [part["path"] for part in item["unchecked"]]) == (True, ["spec.config"])


def test_kubelet_keys(check):
    definition = with_spec("KubeletConfig", record(kubeletConfig=OPEN), "machineconfiguration.openshift.io")
    settings = {"maxPod": 1, "systemReserved": {"cpu": "1"}, "memorySwap": {"swap": "a"}}
    obj = {**machine_config(), "kind": "KubeletConfig", "spec": {"kubeletConfig": settings}}

    [item] = check(crd_files=[definition], manifests=obj)["manifests"]

    assert [(problem["path"], problem["suggestion"]) for problem in item["problems"]] == [
        ("spec.kubeletConfig.maxPod", "maxPods"),
        ("spec.kubeletConfig.memorySwap.swap", None),
    ]


def test_other_preserved_subtrees_are_unchecked(check):
    [item] = check(manifests=widget(free={"a": {"b": 1}, "c": 2}, config={"extra": 1}))["manifests"]

    assert [part["path"] for part in item["unchecked"]] == ["spec.free", "spec.config.extra"]
    assert item["reason"].endswith("The check left out 2 parts, starting with spec.free.")
