from datetime import date

import pandas as pd
import pytest

from churnwatch.errors import Refused


@pytest.fixture
def run_query(save_delivery, open_rollup):
    """Return a function that computes a SQL feature for the end of February."""
    days = pd.to_datetime(["2025-01-15", "2025-02-15", "2025-02-16", "2025-03-15"])
    events = pd.DataFrame(
        {"customer": "7", "day": days, "amount": 1.234, "kind": ["card", "CARD", "card", "x"]}
    )
    save_delivery(events.assign(AMT=1, amt=2), "2025-03-31", "parquet")

    def run_query(query, **event_settings):
        rollup = open_rollup({"features": {"feature": query}}, kind=["kind"], **event_settings)
        return rollup.rows(date(2025, 2, 28))["feature"].item()

    return run_query


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select customer, count_if(amount = 1.234 and kind = 'card') from payments group by 1;", 3),
        ("with p as (from Payments, range(2)) select customer, count(*) from p group by 1", 6),
        ("select '7', day(age(as_of(), max(day))) from payments -- not now()", 12),
        ("select '7', hour('2025-01-01 05:00+00'::timestamptz)", 5),
    ],
)
def test_own_features_valid_query_gives_its_value(run_query, query, expected):
    assert run_query(query) == expected


@pytest.mark.parametrize(
    "expression",
    ["current_date", "CURRENT_TIMESTAMP", "localtimestamp", "NOW()", "main.today()", "ago(interval 1 day)",
     "as_of() - age(day)", "as_of() - day.age()", "current_date.last_day()",
     "(select get_current_timestamp())"],
)  # fmt: skip
def test_own_features_clock_is_refused(run_query, expression):
    with pytest.raises(Refused, match=r"tables\.features\.feature: .*Use as_of\(\)"):
        run_query(f"select customer, count_if(day < {expression}) from payments group by 1")


@pytest.mark.parametrize("source", ["read_parquet('{}')", "'{}'", "query_table('{}')"])
def test_own_features_reading_a_file_is_refused(run_query, tmp_path, source):
    pd.DataFrame({"customer": ["7"]}).to_parquet(path := tmp_path / "later.parquet")
    with pytest.raises(Refused, match="may read only the tables payments"):
        run_query(f"select customer, count(*) from {source.format(path)} group by 1")


def test_own_features_writing_a_file_is_refused(run_query, tmp_path):
    with pytest.raises(Refused, match="single SELECT"):
        run_query(f"copy payments to '{tmp_path}/copy.csv'; select '7', 1")
    assert not (tmp_path / "copy.csv").exists()


def test_own_features_random_number_is_refused(run_query):
    with pytest.raises(Refused, match="differs on each run"):
        run_query("select '7', random()")


def test_own_features_extra_columns_differing_in_case_are_refused(run_query):
    with pytest.raises(Refused, match="extra column AMT"):
        run_query("select '7', max(amt) from payments", extra=["AMT", "amt"])
