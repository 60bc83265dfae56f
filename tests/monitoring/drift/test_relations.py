def test_a_bad_join_is_drift_though_no_column_moved(judge, extract):
    drift = judge(extract.assign(Balance=extract.Balance.to_numpy()[::-1]))
    (finding,) = drift.findings
    assert (drift.verdict, finding.kind, finding.columns) == ("drift", "relation", ["Balance", "Income"])
    assert finding.cause.startswith("The link between balance and income has weakened")


def test_a_category_has_relations_too(judge, extract):
    by_age = extract.sort_values("Age").assign(Country=extract.Country.sort_values().array)
    assert [finding.columns for finding in judge(by_age).findings] == [["Age", "Country"]]


def test_a_shift_alone_changes_no_relation(judge, extract):
    assert judge(extract.assign(Income=extract.Income * 4)).findings == []
