from support.crd_agreement import compare


def test_verdicts_on_generated_schemas_equal_what_the_server_stores(server):
    tally = compare(server, seed=0, schemas=10)

    assert tally.disagreements == []
    assert tally.verdicts.total() > 500
    assert set(tally.verdicts) == {"declared", "preserved", "pruned", "status_only", "lost_in_storage"}
    assert tally.objects["refused"] > 5
