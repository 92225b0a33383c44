"""`fleetward_gathers` as a newcomer uses it, with no inventory and no cluster."""

from support.ansible import ROOT
from support.gathers import archive_bytes, files_of

EXAMPLE = ROOT / "examples/gather/prod-east"


def roots_and_symptoms(findings):
    by_id = {finding["id"]: finding for finding in findings}
    symptoms = {}
    for finding in findings:
        if finding["severity"] != "info":
            root = by_id[finding.get("caused_by") or finding["id"]]
            found = symptoms.setdefault((root["code"], root["resource"]["name"]), [])
            found += [finding["resource"]["name"]] if finding is not root else []
    return {root: sorted(names) for root, names in symptoms.items()}


def test_the_example_shows_root_causes_packed_or_not_and_a_cut_archive_stays_in_the_report(playbooks):
    packed = archive_bytes(files_of(EXAMPLE), "tar.xz")
    (playbooks.folder / "cases").mkdir()
    # Were a path taken for a template, this one would fail.
    (playbooks.folder / "cases/{{ packed }}.tar.xz").write_bytes(packed)
    (playbooks.folder / "cases/cut.tar.xz").write_bytes(packed[:-100])

    run = playbooks.run("audit", {}, fleetward_gathers=[EXAMPLE, "cases"], fleetward_checks="all")

    entries = run.report["clusters"]
    assert sorted(entries) == ["cut", "packed", "prod-east"]
    assert run.status != 0
    assert entries["cut"]["status"] == "incomplete"
    assert "is cut off before its end" in entries["cut"]["findings"][0]["message"]
    for name in ("packed", "prod-east"):
        findings = [finding for finding in entries[name]["findings"] if finding["code"] != "duplicate_cluster"]
        assert entries[name]["cluster"]["captured_at"] == "2026-03-02T09:00:00Z"
        assert roots_and_symptoms(findings) == {
            ("node_not_ready", "master-2"): [
                "authentication",
                "etcd",
                "kube-apiserver",
                "kube-controller-manager",
                "kube-scheduler",
            ],
            ("budget_at_limit", "checkout"): ["machine-config", "worker", "worker"],
            ("labels_missing", "worker-0"): [],
        }
