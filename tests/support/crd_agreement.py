"""Compares crd_field_info's verdicts with what real API servers store, on generated schemas and objects.

Run `python -m support.crd_agreement --help` for the long form; tests/e2e/crd runs a short one.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from lab import crds
from lab.api import ApiError, collection_path, object_path
from lab.cluster import Cluster

from .ansible import run_job
from .crd_generator import Generator

VERSIONS = ("1.17", "1.25", "1.34")
REFUSALS = {"wrong_type", "not_in_enum", "required", "invalid"}
DROPS = {"pruned", "status_only", "lost_in_storage", "null_dropped", "ignored"}
BATCH = 20
OBJECTS = 8
ABSENT = object()


@dataclass
class Tally:
    verdicts: Counter = field(default_factory=Counter)
    """Distinct fields of each verdict."""
    objects: Counter = field(default_factory=Counter)
    disagreements: list = field(default_factory=list)


def write_and_read(cluster, obj):
    """What the server stores after a real create, or its refusal."""
    try:
        cluster.api.request("POST", collection_path(obj), obj)
    except ApiError as error:
        if error.status not in (400, 422):
            raise
        return error
    return cluster.api.get(object_path(obj))


def walk(sent, stored, path=()):
    """Every key and item that was sent, with its value and what was stored there."""
    for step, value in sent.items() if isinstance(sent, dict) else enumerate(sent) if isinstance(sent, list) else ():
        kept = ABSENT if stored is ABSENT or (isinstance(stored, dict) and step not in stored) else stored[step]
        yield (*path, step), value, kept, stored is not ABSENT
        yield from walk(value, kept, (*path, step))


def spell(path):
    steps = (f"[{step}]" if isinstance(step, int) else f'."{step}"' if "." in step else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def lost_paths(sent, stored):
    """The highest paths that are gone, or whose null gave way to a default."""
    return {
        spell(path)
        for path, value, kept, parent_kept in walk(sent, stored)
        if parent_kept and (kept is ABSENT or (value is None and kept is not None))
    }


def compare(cluster, seed, schemas):
    tally = Tally()
    for start in range(0, schemas, BATCH):
        group = f"seed-{seed}.example.com"
        cases = [
            Generator(f"{seed}/{cluster.kubernetes}/{number}").case(
                f"Case{number}x", group, OBJECTS, cluster.kubernetes == "1.17"
            )
            for number in range(start, min(start + BATCH, schemas))
        ]
        crds.install(cluster.api, *(definition for definition, _ in cases))
        _compare_batch(cluster, [obj for _, objects in cases for obj in objects], tally)
        for definition, _ in cases:
            cluster.api.delete(
                f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{definition['metadata']['name']}"
            )
    return tally


def _compare_batch(cluster, objects, tally):
    def check(**args):
        result = run_job("crd_field_info", kubeconfig=cluster.kubeconfig(), **args)
        assert not result.get("failed"), result["msg"]
        return result

    predicted = check(manifests=objects)["manifests"]
    # A server holds each create back for two seconds while its CRD is new.
    with ThreadPoolExecutor(64) as threads:
        stored = list(threads.map(lambda obj: write_and_read(cluster, obj), objects))
    renamed = [{**obj, "metadata": {**obj["metadata"], "name": "new"}} for obj in objects]
    creates, updates = (check(manifests=given, verify=True)["manifests"] for given in (renamed, objects))

    fields = set()
    for obj, kept, item, *proofs in zip(objects, stored, predicted, creates, updates, strict=True):
        tally.objects["refused" if isinstance(kept, ApiError) else "stored"] += 1
        faults = _manifest_faults(obj, kept, item)
        faults += [
            f"verify says {proof['disagreements'] or proof['reason']}"
            for proof in proofs
            if proof["disagreements"] or not proof["verified"]
        ]
        tally.disagreements += [f"{cluster.kubernetes}: {fault} for {json.dumps(obj)}" for fault in faults]
        for path, value, found, _ in walk(obj, kept) if isinstance(kept, dict) else ():
            if value is not None and isinstance(path[-1], str) and path not in (("apiVersion",), ("kind",)):
                fields.add((obj["kind"], spell(step for step in path if isinstance(step, str)), found is not ABSENT))

    asked = [{"resource": kind, "version": "v1", "path": path} for kind, path, _ in sorted(fields)]
    for (kind, path, is_stored), item in zip(sorted(fields), check(fields=asked)["fields"], strict=True):
        tally.verdicts[item["verdict"]] += 1
        if item["usable"] is not is_stored:
            tally.disagreements.append(
                f"{cluster.kubernetes}: {kind}.{path} is {item['verdict']}, but stored={is_stored}"
            )


def _manifest_faults(obj, stored, item):
    refusals = [problem["message"] for problem in item["problems"] if problem["code"] in REFUSALS]
    if isinstance(stored, ApiError):
        return [] if refusals else [f"we allow it, but the server says {stored}"]
    if refusals:
        return [f"the server stores it, but we say {refusals}"]
    ours, theirs = sorted(p["path"] for p in item["problems"] if p["code"] in DROPS), sorted(lost_paths(obj, stored))
    return [] if ours == theirs else [f"we drop {ours}, and the server {theirs}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--schemas", type=int, default=100, help="for each server")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kubernetes", nargs="+", default=VERSIONS, choices=VERSIONS)
    args = parser.parse_args()
    failed = False
    for version in args.kubernetes:
        with tempfile.TemporaryDirectory() as folder:
            cluster = Cluster.start(Path(folder) / "agreement", version)
            try:
                tally = compare(cluster, args.seed, args.schemas)
            finally:
                cluster.stop()
        print(*tally.disagreements, sep="\n")
        print(
            f"Kubernetes {version}: {tally.verdicts.total()} fields {dict(tally.verdicts)}, "
            f"{tally.objects.total()} objects {dict(tally.objects)}, {len(tally.disagreements)} disagreements",
            flush=True,
        )
        failed = failed or bool(tally.disagreements)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
