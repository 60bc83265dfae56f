"""Each field of `tables`, on a bank that is small enough to compute by hand."""

import shutil
from dataclasses import replace
from datetime import date
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.settings.params import Settings, parse_settings
from churnwatch.sources.month_ends import open_rollup, read_leaving, read_month_end
from churnwatch.sources.tables.accounts import require_closures_kept
from churnwatch.store.erasures import add_erasures
from churnwatch.workspace import Workspace

MARCH, MAY = date(2025, 3, 31), date(2025, 5, 31)
ACCOUNTS = pd.read_csv(
    StringIO("""iban,owner,product,start,end,cause,amount,last_active_month
A1,c1,Current,2020-03-31,,,1000,5
A2,c2,Savings,2025-02-10,,,50,0
A3,c3,Current,2021-01-01,2025-04-10,moved,10,3
A4,c3,Savings,2022-01-01,,,20,5
A5,c4,Current,2021-01-01,2025-04-15,deceased,30,3
A6,c5,Current,2021-01-01,,,40,3
A7,c6,Current,2021-01-01,2025-05-05,moved,60,4
A8,c6,Savings,2021-01-01,2025-03-05,moved,70,0
""")
)
CUSTOMERS = pd.DataFrame(
    {"id": [f"c{number}" for number in range(1, 7)], "birth": "1980-06-15", "member_since": "2015-03-31"}
)
TABLES = {
    "since": "2025-01-31",
    "churn": "either",
    "customers": {"name": "people", "customer": "id", "born": "birth"},
    "accounts": {"name": "accounts", "account": "iban", "customer": "owner", "product": "product"}
    | {"opened": "start", "closed": "end", "reason": "cause", "balance": "amount"},
    "links": {"name": "holders", "account": "iban", "customer": "holder"},
    "events": [
        {"name": "postings", "account": "iban", "time": "day", "amount": "value", "in_and_out": True}
        | {"kind": ["side", "type"], "followed": ["CR / salary"], "by_bank": ["DR / fee"]}
        | {"outgoing": ["DR / card", "DR / fee"], "extra": ["channel"]},
        {"name": "complaints", "customer": "who", "time": "day", "activity": False},
    ],
}


def build_postings():
    rows = []
    for account in ACCOUNTS.query("last_active_month > 0").itertuples():
        for month in range(1, 6):
            rows.append((account.iban, date(2025, month, 28), 2, "DR", "fee", "batch"))
            if month <= account.last_active_month:
                rows.append((account.iban, date(2025, month, 1), 1000, "CR", "salary", "batch"))
                rows.append((account.iban, date(2025, month, 20), 30.25, "DR", "card", "shop"))
    return pd.DataFrame(rows, columns=["iban", "day", "value", "side", "type", "channel"])


@pytest.fixture(scope="module")
def open_bank(tmp_path_factory):
    """Return a function that opens the bank with some of `TABLES` changed."""
    root = tmp_path_factory.mktemp("bank")
    deliveries = {
        f"people_{MARCH}": CUSTOMERS.assign(segment="retail"),
        f"people_{MAY}": CUSTOMERS.assign(segment="former"),
        f"accounts_{MARCH}": ACCOUNTS.assign(end=ACCOUNTS["end"].where(ACCOUNTS["end"] <= str(MARCH))),
        f"accounts_{MAY}": ACCOUNTS.assign(amount=0),
        f"holders_{MARCH}": pd.DataFrame({"iban": ["A1"], "holder": ["c2"]}),
        f"postings_{MARCH}": (postings := build_postings())[postings["day"] <= MARCH],
        f"postings_{MAY}": postings[postings["day"] > MARCH],
        f"complaints_{MAY}": pd.DataFrame({"who": "c5", "day": ["2025-03-30", "2025-04-20"]}),
    }
    (root / "data" / "inbox").mkdir(parents=True)
    for name, table in deliveries.items():
        table.to_csv(root / "data" / "inbox" / f"{name}.csv", index=False)

    def open_with(**changes):
        columns, labels = {"key": "id", "categories": ["segment"]}, {"horizon_months": 2}
        return Workspace(root, Settings(tables=TABLES | changes, columns=columns, labels=labels))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("churnwatch.sources.inbox.QUIET_SECONDS", 0)
        yield open_with


def read_rows(workspace, as_of=MARCH):
    file = workspace.scan().newest_by_date()[as_of]
    return read_month_end(workspace, file, workspace.settings.columns).frame.set_index(KEY)


@pytest.fixture(scope="module")
def march_rows(open_bank):
    return read_rows(open_bank())


@pytest.mark.parametrize(
    ("customer", "column", "expected"),
    [
        ("c1", "event:count:1:postings", 2),  # without the fee
        ("c1", "event:in:3:postings", 3000),
        ("c1", "event:out:3:postings", 90.75),
        ("c1", "event:silence:12", 11),
        ("c1", "event:days:3", 6),
        ("c1", "event:longest_gap:12", 18),
        ("c1", "event:out_habit:1:postings", 1),
        ("c1", "event:sum:3:postings:CR / salary", 3000),
        ("c1", "event:silence:12:postings:CR / salary", 30),
        ("c2", "event:in:1:postings", 1000),  # through the joint account
        ("c3", "event:in:1:postings", 2000),
        ("c5", "event:silence:12", 11),  # a complaint is no activity
        ("c5", "event:count:3:complaints", 1),
        ("c1", "event:balance", 500),
        ("c2", "event:balance", 550),
        ("c6", "event:balance", 60),
        ("c2", "event:products", 2),
        ("c2", "event:opened:6", 1),
        ("c6", "event:closed:6", 1),
        ("c3", "event:closed:6", 0),
        ("c1", "event:age", 44),
        ("c1", "event:tenure", 60),
    ],
)
def test_month_end_feature_matches_manual_calculation(march_rows, customer, column, expected):
    assert march_rows.loc[customer, column] == pytest.approx(expected, abs=0.01)


def test_month_end_customer_column_ignores_later_delivery(march_rows):
    assert march_rows["segment"].tolist() == ["retail"] * 6


def test_month_end_joining_date_replaces_first_account(open_bank):
    rows = read_rows(open_bank(customers=TABLES["customers"] | {"joined": "member_since"}))
    assert rows.loc["c1", "event:tenure"] == pytest.approx(120, abs=0.1)


@pytest.mark.parametrize(
    ("changes", "churners", "remaining"),
    [
        ({"churn": "closed"}, ["c6"], ["c1", "c2", "c3", "c5"]),
        ({"churn": "closed", "main_products": ["current"]}, ["c3", "c6"], ["c1", "c2", "c5"]),
        ({"churn": "dormant"}, ["c5"], ["c1", "c2", "c3"]),
        ({"churn": "either"}, ["c5", "c6"], ["c1", "c2", "c3"]),
        ({"churn": "either", "main_products": ["current"]}, ["c3", "c5", "c6"], ["c1", "c2"]),
    ],
)
def test_churn_definition_decides_labels_and_population(open_bank, changes, churners, remaining):
    workspace, keys = open_bank(**changes), CUSTOMERS["id"]
    leaving = read_leaving(workspace, workspace.scan().of("closures")[-1])
    assert keys[leaving.churned(keys, MARCH, workspace.settings.labels) == 1].tolist() == churners
    assert read_rows(workspace, MAY).index.tolist() == remaining


def test_missed_payment_counts_months_since_regular_salary(open_bank):
    rows = read_rows(open_bank(churn="closed"), MAY)
    assert rows.loc[["c1", "c5"], "event:missed:12:postings:CR / salary"].tolist() == [0, 2]


def test_sql_feature_sees_signed_amounts_and_extra_columns(open_bank):
    query = (
        "select customer, sum(amount) from postings where channel = 'shop' and day > as_of() - 31 group by 1"
    )
    rows = read_rows(open_bank(features={"shop_spend": query}))
    assert rows["shop_spend"].tolist() == [-30.25, -30.25, -60.5, -30.25, -30.25, -30.25]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select customer from postings", "must give two columns"),
        ("select customer, amount from postings", "gives a customer twice"),
        ("select customer, absent from postings", "absent"),
        ("select customer, customer::int from postings", "ConversionException"),
    ],
)
def test_sql_feature_invalid_is_refused_without_values(open_bank, query, message):
    with pytest.raises(Refused, match=rf"tables\.features\.own.*{message}") as refusal:
        read_rows(open_bank(features={"own": query}))
    assert not any(key in str(refusal.value) for key in CUSTOMERS["id"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"since": None}, "since must be"),
        ({"accounts": None}, "links need accounts"),
        ({"events": TABLES["events"][1:]}, "must count as activity"),
        ({"events": TABLES["events"] * 2}, "a name of its own"),
        ({"events": [TABLES["events"][0] | {"customer": "who"}]}, "either the customer's column"),
        ({"accounts": TABLES["accounts"] | {"closed": None}}, "needs the accounts' closing date"),
        ({"accounts": TABLES["accounts"] | {"product": None}, "main_products": ["a"]}, "main_products need"),
    ],
)
def test_table_settings_inconsistent_are_refused(changes, message):
    with pytest.raises(Refused, match=message):
        parse_settings({"tables": TABLES | changes})


@pytest.fixture
def workspace(open_bank, tmp_path):
    """A copy of the bank, whose files a test may change."""
    original = open_bank()
    shutil.copytree(original.inbox, tmp_path / "data" / "inbox")
    return replace(original, root=tmp_path)


def read_summary(workspace, as_of=MAY):
    file = workspace.scan().newest_by_date()[as_of]
    return read_month_end(workspace, file, workspace.settings.columns).summary


def test_scan_numbered_parts_of_one_date_all_count(workspace):
    expected, path = read_rows(workspace, MAY), workspace.inbox / f"postings_{MAY}.csv"
    rows = pd.read_csv(path)
    path.unlink()
    for number in (1, 2):
        rows[rows.index % 2 == number - 1].to_csv(path.with_stem(f"{path.stem}_part{number}"), index=False)
    pd.testing.assert_frame_equal(read_rows(workspace, MAY), expected)


def test_scan_later_accounts_file_of_a_date_withdraws_the_earlier_ones_rows(workspace):
    rows = pd.read_csv(path := workspace.inbox / f"accounts_{MARCH}.csv")
    assert read_rows(workspace).loc["c3", "event:products"] == 2
    rows[rows["iban"] != "A4"].to_csv(path.with_stem(f"{path.stem} (2)"), index=False)
    assert read_rows(workspace).loc["c3", "event:products"] == 1


def test_month_end_removed_delivery_is_named_until_since_moves_past_it(workspace, open_bank):
    (workspace.inbox / f"postings_{MARCH}.csv").unlink()
    assert "postings of January 2025, February 2025, March 2025." in read_summary(workspace).missing_events
    assert read_summary(replace(open_bank(since="2025-04-30"), root=workspace.root)).missing_events is None


def test_month_end_sql_feature_needs_months_beyond_the_look_back(open_bank):
    rollups = [
        open_rollup(open_bank(since="2023-01-31", features=features))
        for features in ({}, {"total": "select customer, count(*) from postings group by 1"})
    ]
    without_sql, with_sql = (rollup.describe_missing_events(MAY) for rollup in rollups)
    assert "postings of June 2024," in without_sql and "24 months from January 2023" in with_sql


def test_month_end_without_its_accounts_delivery_names_it(workspace):
    (workspace.inbox / f"accounts_{MAY}.csv").unlink()
    assert read_summary(workspace).event_faults[0].startswith(f"No delivery of accounts reaches {MAY}")


def test_month_end_erased_joint_holder_leaves_the_account_to_the_other(workspace):
    add_erasures(workspace, pd.Series(["c1", "c3"]))
    rows = read_rows(workspace)
    assert list(rows.index) == ["c2", "c4", "c5", "c6"] and rows.loc["c2", "event:in:1:postings"] == 1000
    for path in filter(Path.is_file, workspace.cache.rglob("*.parquet")):
        assert not pd.read_parquet(path).astype("str").isin(["c1", "c3", "A3", "A4"]).any(axis=None), path


def test_require_closures_kept_most_accounts_reopened_is_refused():
    closed = pd.DataFrame({"account": [f"A{number}" for number in range(40)], "closed": pd.Timestamp(MARCH)})
    require_closures_kept(closed, closed.assign(closed=closed["closed"].mask(closed.index < 3)), "a.csv")
    with pytest.raises(Refused, match="40 closed accounts as open again"):
        require_closures_kept(closed, closed.assign(closed=pd.NaT), "a.csv")
