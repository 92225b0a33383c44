"""Each shape of schema: our verdict on the field and on a manifest, beside what a real write stores."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from lab import crds
from lab.api import ApiError
from support.ansible import run_job
from support.crd_agreement import lost_paths, write_and_read
from support.crd_shapes import (
    EMBEDDED,
    INT_OR_STRING,
    OPEN,
    PRESERVE,
    STRING,
    add_version,
    array,
    as_v1beta1,
    crd,
    instance,
    mapping,
    problems,
    record,
)

GROUP = "shapes.example.com"
INNER = {"apiVersion": "v1", "kind": "Inner"}
SPEC = record(
    declared=STRING,
    bare={"type": "object"},
    open=OPEN,
    mixed={**record(child=record(known=STRING)), PRESERVE: True},
    strings=mapping(STRING),
    records=mapping(record(known=STRING)),
    anything=mapping(True),
    wrapped={**OPEN, EMBEDDED: True},
    typed={**record(known=STRING), EMBEDDED: True},
    rows=array(record(known=STRING)),
    openRows=array(record(child=record(known=STRING)), **{PRESERVE: True}),
    port=INT_OR_STRING,
)
SHAPES = crd("Shape", GROUP, schema=record(spec=SPEC, status=record(phase=STRING)), subresources={"status": {}})
ROOTS = crd("Root", GROUP, schema=OPEN)
VERSIONED = crd("Versioned", GROUP, "v2", record(spec=record(both=STRING)))
VERSIONED = add_version(VERSIONED, "v1", record(spec=record(both=STRING, old=STRING)))
VERSIONED = add_version(VERSIONED, "v1alpha1", record(spec=record(both=STRING)), served=False)
LEGACY = as_v1beta1(crd("Lenient", GROUP, schema=record(spec=record(declared=STRING))))
SCHEMALESS = as_v1beta1(crd("Blank", GROUP), validation=None)


def spec(**content):
    return {"spec": content}


# name: the CRD, the object's content, the field, its verdict, and the highest path that is lost
ROWS = {
    "declared": (SHAPES, spec(declared="a"), "spec.declared", "declared", None),
    "undeclared-with-siblings": (SHAPES, spec(x={"deep": 1}), "spec.x.deep", "pruned", "spec.x"),
    "under-bare-object": (SHAPES, spec(bare={"x": 1}), "spec.bare.x", "pruned", "spec.bare.x"),
    "preserved-alone": (SHAPES, spec(open={"x": {"z": 1}}), "spec.open.x.z", "preserved", None),
    "preserved-with-siblings": (SHAPES, spec(mixed={"x": 1}), "spec.mixed.x", "preserved", None),
    "in-declared-child": (
        SHAPES,
        spec(mixed={"child": {"x": 1}}),
        "spec.mixed.child.x",
        "pruned",
        "spec.mixed.child.x",
    ),
    "map-of-strings": (SHAPES, spec(strings={"x": "a"}), "spec.strings.x", "declared", None),
    "map-of-objects": (SHAPES, spec(records={"k": {"x": 1}}), "spec.records.k.x", "pruned", "spec.records.k.x"),
    "map-of-anything": (SHAPES, spec(anything={"x": 1}), "spec.anything.x", "preserved", None),
    "map-of-anything-nested": (
        SHAPES,
        spec(anything={"k": {"x": 1}}),
        "spec.anything.k.x",
        "pruned",
        "spec.anything.k.x",
    ),
    "embedded-preserved": (SHAPES, spec(wrapped={**INNER, "x": 1}), "spec.wrapped.x", "preserved", None),
    "embedded-undeclared": (SHAPES, spec(typed={**INNER, "x": 1}), "spec.typed.x", "pruned", "spec.typed.x"),
    "embedded-label": (
        SHAPES,
        spec(typed={**INNER, "metadata": {"labels": {"x": "a"}}}),
        "spec.typed.metadata.labels.x",
        "declared",
        None,
    ),
    "embedded-metadata": (
        SHAPES,
        spec(wrapped={**INNER, "metadata": {"x": 1}}),
        "spec.wrapped.metadata.x",
        "pruned",
        "spec.wrapped.metadata.x",
    ),
    "absent-from-storage": (VERSIONED, spec(old="a"), "spec.old", "lost_in_storage", "spec.old"),
    "status": (SHAPES, {"status": {"phase": "a"}}, "status.phase", "status_only", "status"),
    "label": (SHAPES, {"metadata": {"labels": {"a.b/c": "d"}}}, 'metadata.labels."a.b/c"', "declared", None),
    "metadata-of-open-root": (ROOTS, {"metadata": {"x": 1}}, "metadata.x", "pruned", "metadata.x"),
    "array": (SHAPES, spec(rows=[{"known": "a"}, {"x": 1}]), "spec.rows[].x", "pruned", "spec.rows[1].x"),
    "preserved-array": (SHAPES, spec(openRows=[{"x": 1}]), "spec.openRows.x", "preserved", None),
    "preserved-array-child": (
        SHAPES,
        spec(openRows=[{"child": {"x": 1}}]),
        "spec.openRows.child.x",
        "pruned",
        "spec.openRows[0].child.x",
    ),
    "int-or-string": (SHAPES, spec(port=80), "spec.port", "declared", None),
}
LEGACY_ROWS = {
    "v1beta1-undeclared": (LEGACY, spec(x=1), "spec.x", "preserved", None),
    "v1beta1-no-schema": (SCHEMALESS, spec(x=1), "spec.x", "preserved", None),
    "v1beta1-metadata": (SCHEMALESS, {"metadata": {"x": 1}}, "metadata.x", "pruned", "metadata.x"),
}


def write_all(cluster, rows):
    crds.install(cluster.api, *{row[0]["metadata"]["name"]: row[0] for row in rows.values()}.values())
    objects = {name: instance(row[0], name, **row[1]) for name, row in rows.items()}
    with ThreadPoolExecutor(len(rows)) as threads:
        stored = threads.map(lambda obj: write_and_read(cluster, obj), objects.values())
        return dict(zip(objects, zip(objects.values(), stored, strict=True), strict=True))


@pytest.fixture(scope="module")
def written(server):
    return write_all(server, ROWS)


@pytest.fixture(scope="module")
def written_as_legacy(oldest):
    return write_all(oldest, LEGACY_ROWS)


def assert_row(cluster, row, obj, stored):
    definition, _, path, verdict, lost = row
    field = {"resource": definition["metadata"]["name"], "version": "v1", "path": path}

    result = run_job("crd_field_info", kubeconfig=cluster.kubeconfig(), fields=[field], manifests=[obj])

    assert lost_paths(obj, stored) == ({lost} if lost else set())
    assert (result["fields"][0]["verdict"], result["fields"][0]["usable"]) == (verdict, not lost)
    assert problems(result["manifests"][0]) == ({lost: verdict} if lost else {})
    assert result["manifests"][0]["usable"] is (lost in (None, "", "status"))


@pytest.mark.parametrize("name", ROWS)
def test_shape(server, written, name):
    assert_row(server, ROWS[name], *written[name])


@pytest.mark.parametrize("name", LEGACY_ROWS)
def test_v1beta1_shape(oldest, written_as_legacy, name):
    assert_row(oldest, LEGACY_ROWS[name], *written_as_legacy[name])


def test_version_that_is_not_served(server, written):
    obj = instance(VERSIONED, version="v1alpha1", spec={"both": "a"})
    field = {"resource": "Versioned", "version": "v1alpha1", "path": "spec.both"}

    result = run_job("crd_field_info", kubeconfig=server.kubeconfig(), fields=[field], manifests=[obj], verify=True)

    assert [item["verdict"] for item in result["fields"] + result["manifests"]] == ["not_served"] * 2
    assert "serves v2, v1, not v1alpha1" in result["fields"][0]["reason"]
    with pytest.raises(ApiError, match="404"):
        write_and_read(server, obj)


def test_v1_crd_without_a_schema_is_refused_by_the_server_and_by_us(server):
    definition = crd("Bare", GROUP)
    del definition["spec"]["versions"][0]["schema"]

    [item] = run_job("crd_field_info", crd_files=[definition], fields=["Bare.spec"])["fields"]

    assert (item["verdict"], item["usable"]) == ("unknown", None)
    assert "a version has no schema" in item["reason"]
    with pytest.raises(ApiError, match="422"):
        crds.install(server.api, definition)


def test_null_is_dropped_from_1_20_and_refused_before(server, written):
    obj = instance(SHAPES, "null", spec={"declared": None})

    [item] = run_job("crd_field_info", kubeconfig=server.kubeconfig(), manifests=[obj], verify=True)["manifests"]

    expected = ("wrong_type", False) if server.kubernetes == "1.17" else ("null_dropped", True)
    assert (problems(item)["spec.declared"], item["usable"]) == expected
    assert (item["verified"], item["disagreements"]) == (True, [])


@pytest.mark.parametrize(
    ("metadata", "path"),
    [
        ({"labels": {"tier": 1}}, "metadata.labels.tier"),
        ({"labels": {"tier": "two words"}}, "metadata.labels.tier"),
        ({"labels": {"a/b/c": "d"}}, "metadata.labels.a/b/c"),
        ({"annotations": {"on": True}}, "metadata.annotations.on"),
        ({"ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "a"}]}, "metadata.ownerReferences[0].uid"),
        ({"name": "Upper_Case"}, "metadata.name"),
        ({"name": ""}, "metadata.name"),
    ],
)
def test_metadata_that_the_server_refuses(server, written, metadata, path):
    obj = instance(SHAPES, metadata=metadata)

    [item] = run_job("crd_field_info", kubeconfig=server.kubeconfig(), manifests=[obj])["manifests"]

    assert (list(problems(item)), item["usable"]) == ([path], False)
    assert isinstance(write_and_read(server, obj), ApiError)
