"""Forms of raw tables that the simulated bank does not deliver."""

import json
import sqlite3
from contextlib import closing
from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.keys import KEY
from churnwatch.setup.hints import Hints
from churnwatch.sources.month_ends import open_rollup
from churnwatch.sources.query import fetch_due_tables
from tasks.accept import accept
from tasks.create import init_workspace
from tests.workspaces import QUICK, Site, without_orchestration

MAY, JUNE, JULY = date(2025, 5, 31), date(2025, 6, 30), date(2025, 7, 31)
CUSTOMER_COUNT = 900
KEYS = np.arange(50_000, 50_000 + CUSTOMER_COUNT)
CLOSING_MONTH = np.where(np.arange(CUSTOMER_COUNT) < 150, np.arange(CUSTOMER_COUNT) % 5 + 3, 99)


def build_events(month):
    """Customers pay less often in the month before they close."""
    random = np.random.default_rng(month)
    counts = random.poisson(np.select([month >= CLOSING_MONTH, month + 1 == CLOSING_MONTH], [0, 1], 6))
    first_day, size = pd.Timestamp(2025, month, 1), counts.sum()
    days = first_day + pd.to_timedelta(random.integers(0, first_day.days_in_month, size), "D")
    amounts = -random.lognormal(3, 0.5, size).round(2)
    return pd.DataFrame({"customer_id": KEYS.repeat(counts), "booked_on": days.date, "amount": amounts})


def build_customers(month):
    closed_on = [date(2025, closing, 1) if closing <= month else None for closing in CLOSING_MONTH]
    return pd.DataFrame({"customer_id": KEYS, "birth_date": date(1980, 5, 17), "closed_on": closed_on})


def write_parts(events, directory):
    directory.mkdir(parents=True)
    for number in range(2):
        events[number::2].to_parquet(directory / f"part-{number:05}.parquet", index=False)
    (directory / "_SUCCESS").touch()


def deliver(site, as_of, events):
    write_parts(events, site.workspace.inbox / f"transactions_{as_of}")
    site.drop(f"customers_{as_of}.csv", build_customers(as_of.month))


@pytest.fixture(scope="module")
def live_bank(tmp_path_factory):
    """Events as a directory of Parquet parts, and a customer table that has the closing dates."""
    root = tmp_path_factory.mktemp("raw")
    write_parts(pd.concat(map(build_events, range(1, 6))), root / "exports" / "transactions")
    build_customers(5).to_csv(root / "exports" / "customers.csv", index=False)
    pd.DataFrame({"customer_id": [KEYS[3]]}).to_csv(root / "exports" / "do_not_contact.csv", index=False)
    with without_orchestration():
        hints = Hints.typed(["labels.horizon_months=1", "tables.churn=closed", "retention.control_share=0"])
        site = Site(init_workspace(root / "bank", root / "exports", hints, None, None)[0].root)
        site.set(**QUICK, history={"backtests": 0}, retention={"contact_cost": 0, "capacity": 850})
        return site, site.run()[-1]


@pytest.fixture
def bank(live_bank, unorchestrated, tmp_path):
    return live_bank[0].copy(tmp_path / "bank")


def test_parquet_parts_and_closing_dates_give_list_without_closed_or_opted_out(live_bank):
    site, cycle = live_bank
    assert (cycle.as_of, cycle.decision) == (MAY, "first_model")
    scored, listed = (
        set(site.table(path)["customer_id"].astype(int)) for path in (cycle.scores, cycle.call_list)
    )
    assert scored == set(KEYS[CLOSING_MONTH > 5])
    assert scored - listed == {KEYS[3]}
    counts = open_rollup(site.workspace).rows(MAY).set_index(KEY)["event:count:1:transactions"]
    assert counts.sum() == len(build_events(5))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: rows.assign(amount=-rows["amount"]), "has changed its sign"),
        (lambda rows: rows.assign(amount=0.0), "nearly always empty or zero"),
        (lambda rows: pd.concat([rows, rows]), "Are rows repeated?"),
        (lambda rows: rows[rows["customer_id"] % 2 == 0], "customers have events"),
    ],
)
def test_month_end_damaged_events_are_a_fault(bank, damage, cause):
    deliver(bank, JUNE, damage(build_events(6)))
    assert [cause in fault for fault in open_rollup(bank.workspace).faults(JUNE)] == [True]


def test_accept_change_of_unit_makes_next_month_valid(bank):
    deliver(bank, JUNE, build_events(6).eval("amount = amount * 100"))
    assert bank.outcomes() == [("broken", "quarantined")]
    accept(bank.workspace, None, "Amounts are in cents now", None)
    deliver(bank, JULY, build_events(7).eval("amount = amount * 100"))
    assert open_rollup(bank.workspace).faults(JULY) == []


def test_own_expectations_apply_to_month_end_rows(bank):
    rule = {"type": "expect_table_row_count_to_be_between", "kwargs": {"min_value": CUSTOMER_COUNT}}
    key_rule = {
        "type": "expect_column_values_to_match_regex",
        "kwargs": {"column": "customer_id", "regex": "^5"},
    }
    bank.workspace.expectations.write_text(json.dumps({"expectations": [rule, key_rule]}))
    deliver(bank, JUNE, build_events(6))
    (cycle,) = bank.run()
    text = bank.text(cycle)
    assert (cycle.verdict, rule["type"] in text, key_rule["type"] in text) == ("broken", True, False)


def test_fetch_due_tables_broken_month_is_fetched_again(bank, tmp_path, monkeypatch):
    monkeypatch.setenv("CHURNWATCH_DATABASE_URL", f"sqlite:///{tmp_path}/bank.db")
    events = bank.workspace.settings.tables.events[0].model_dump(mode="json", exclude_defaults=True)
    bank.set(tables={"events": [events | {"query": "select * from transactions where booked_on <= :as_of"}]})
    monkeypatch.setattr("churnwatch.sources.query.last_month_end", lambda today: JUNE)
    bank.drop(f"customers_{JUNE}.csv", build_customers(6))

    def load(rows):
        with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
            rows.astype({"booked_on": str}).to_sql("transactions", database, index=False, if_exists="replace")

    load((june := build_events(6))[june["booked_on"] < date(2025, 6, 15)])
    assert bank.outcomes() == [("broken", "quarantined")]
    load(june)
    fetch_due_tables(bank.workspace, date(2025, 7, 20))
    assert open_rollup(bank.workspace).faults(JUNE) == []
