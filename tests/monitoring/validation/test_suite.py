import json

import great_expectations as gx
import pytest

from churnwatch.errors import Refused
from monitoring.validation.own import check_own_expectations
from tasks.check import check_file
from tests.workspaces import Site, customers

CONDITION = {"row_condition": 'Surname == "Name7"', "condition_parser": "pandas"}


def expect(site, *expectations, encoding="utf-8"):
    site.workspace.expectations.write_text(json.dumps({"expectations": expectations}), encoding=encoding)


def rule(kind, **arguments):
    return {"type": f"expect_{kind}", "kwargs": arguments}


def checked(site, frame):
    return check_file(site.workspace, site.drop("2026-02", frame), None)


def test_a_versions_suite_runs_in_plain_great_expectations(site):
    stored = json.loads((site.root / "data/store/models/v1/expectations.json").read_text())
    source = gx.get_context(mode="ephemeral").data_sources.pandas_default

    def unmet(frame):
        results = source.read_dataframe(frame).validate(gx.ExpectationSuite(**stored)).results
        return [result.expectation_config.kwargs["column"] for result in results if not result.success]

    assert unmet(customers(1)) == []
    assert set(unmet(customers(1).assign(Age=4200, Region="Mars"))) == {"Age", "Region"}
    expect(site, *stored["expectations"])
    assert checked(site, customers(1)).verdict == "stable"


def test_own_expectations_see_the_whole_file_and_quote_no_value(site):
    site.set(compute={"partition_rows": 1000})
    unique = rule("column_values_to_be_unique", column="Surname") | {"description": "One row a name"}
    expect(site, unique, rule("table_row_count_to_be_between", min_value=2500), encoding="utf-16")
    site.drop("2026-02", customers(1))
    assert site.outcomes() == [("stable", "keep")]
    frame = customers(2)
    frame.loc[[0, 2999], "Surname"] = "Twin"
    site.drop("2026-03", frame)
    (cycle,) = site.run()
    assert cycle.verdict == "broken"
    assert "“One row a name” in expectations.json is not met by 2 rows" in site.text(cycle)
    assert b"Twin" not in site.workspace.ledger.path.read_bytes()


@pytest.mark.parametrize(
    ("expectation", "cause"),
    [
        (rule("column_values_to_be_in_set", column="Region", value_set=["NORTH", "south", "West"]), None),
        (rule("column_values_to_be_in_set", column="Left", value_set=["Yes", "No"]), None),
        (rule("column_values_to_match_regex", column="Client No", regex=r"^\d{8}$"), None),
        (rule("column_values_to_be_between", column="Opened", min_value="2019-01-01"), None),
        (rule("column_values_to_be_between", column="Opened", min_value="2021-01-01"), "by 3,000 rows"),
        (rule("column_max_to_be_between", column="Balance", max_value=10), "is not met."),
        (rule("column_values_to_not_be_null", column="Agee"), "needs Agee, which the file lacks"),
        (rule("column_mean_to_be_between", column="Region", min_value=1), "values of this kind"),
        (rule("column_pair_values_to_be_equal", column_A="Age", column_B="Logins"), "Age, Logins"),
    ],
)
def test_own_expectations_count_in_the_verdict(site, expectation, cause):
    expect(site, expectation)
    found = checked(site, customers(1, labelled=True).assign(Opened="2020-05-17"))
    assert found.verdict == ("broken" if cause else "stable")
    assert [cause in finding.cause for finding in found.findings] == ([True] if cause else [])


def test_a_warning_is_a_note(site):
    expect(site, rule("column_max_to_be_between", column="Age", max_value=10) | {"severity": "warning"})
    found = checked(site, customers(1))
    assert (found.verdict, "is not met" in found.notes[0]) == ("stable", True)


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", '{"expectations": [{"type": "expect_luck", "kwargs": {}}]}', '{"expectations": [1]}'],
)
def test_a_suite_that_is_not_understood_is_refused(site, text):
    site.workspace.expectations.write_text(text)
    with pytest.raises(Refused, match=r"expectations\.json is not a Great Expectations suite"):
        checked(site, customers(1))


def test_training_leaves_out_what_fails_an_own_expectation(unorchestrated, tmp_path):
    site = Site.init(tmp_path, customers(0, labelled=True))
    site.drop("2025-12", customers(1, 2500, labelled=True))
    expect(site, rule("table_row_count_to_be_between", min_value=2800))
    site.train()
    manifest = json.loads((site.root / "data/store/models/v1/manifest.json").read_text())
    assert list(manifest["left_out"]) == ["customers_2025-12.csv"]


@pytest.mark.parametrize(
    ("expectation", "cause"),
    [
        (rule("column_values_to_match_regex", column="Postcode", regex=r"^\d{5}$"), None),
        (rule("column_values_to_match_regex", column="Logins", regex=r"^\d+$"), None),
        (rule("column_value_lengths_to_equal", column="Postcode", value=5), None),
        (rule("column_value_lengths_to_equal", column="Postcode", value=4), "by 300 rows"),
        (rule("column_values_to_match_strftime_format", column="Opened", strftime_format="%Y-%m-%d"), None),
        (rule("column_values_to_not_be_null", column="Age", **CONDITION), None),
        (rule("column_values_to_be_null", column="Age", **CONDITION), "by 1 row"),
    ],
)
def test_own_expectation_on_text_or_with_condition_sees_file_values(site, expectation, cause):
    expect(site, expectation, rule("column_values_to_be_between", column="Logins", min_value=0))
    path = site.drop("2026-02", customers(1, 300).assign(Postcode="10115", Opened="2020-05-17"))
    faults = check_own_expectations(site.workspace, path).faults
    assert [cause in fault.cause if cause else fault.cause for fault in faults] == ([True] if cause else [])
