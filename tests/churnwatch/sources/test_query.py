import sqlite3
from contextlib import closing
from datetime import date

import pytest

from churnwatch.errors import Refused
from churnwatch.sources.answers import count_rows, fetch_months, queried_folder, query_dates
from churnwatch.sources.query import describe_waiting, fetch_due_extracts, query_due
from tests.workspaces import customers


def test_a_query_is_due_once_a_month(site):
    dated = site.set(input={"query": "select * from customers where day = :as_of"}).workspace
    assert [query_due(dated, day) for day in (date(2026, 2, 27), date(2026, 3, 1))] == [
        None,
        date(2026, 2, 28),
    ]
    current = site.set(input={"query": "select * from customers"}).workspace
    assert [query_due(current, day) for day in (date(2026, 1, 31), date(2026, 2, 3))] == [
        None,
        date(2026, 2, 3),
    ]


def test_run_saves_the_query_to_the_inbox_and_handles_it(site, tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
        customers(1).to_sql("customers", database, index=False)
    monkeypatch.setenv("CHURNWATCH_DATABASE_URL", f"sqlite:///{tmp_path / 'bank.db'}")
    site.set(input={"query": "select * from customers"})
    assert [(cycle.as_of, cycle.verdict) for cycle in site.run()] == [(date.today(), "stable")]
    assert site.run() == []


DATED = "select * from customers where day = :as_of"


@pytest.fixture
def load(site, tmp_path, monkeypatch):
    """Puts the warehouse's table in some state."""
    monkeypatch.setenv("CHURNWATCH_DATABASE_URL", f"sqlite:///{tmp_path / 'bank.db'}")
    site.set(input={"query": DATED})

    def load(frame, day="2026-02-28"):
        with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
            frame.assign(day=day).to_sql("customers", database, index=False, if_exists="replace")

    return load


def fetched_rows(site, day):
    """The rows in February's file after a run on a day in March."""
    fetch_due_extracts(site.workspace, date(2026, 3, day))
    path = site.workspace.inbox / "query_2026-02-28.parquet"
    return count_rows(path) if path.exists() else None


def test_a_query_is_tried_again_until_the_month_is_whole(site, load):
    whole, kept = customers(1), []
    for day, rows in enumerate([0, 0, 1000, 2400, 2900, 3000, 2990, 3000, 3000], 1):
        load(whole[:rows])
        kept.append(fetched_rows(site, day))
        assert bool(describe_waiting(site.workspace, date(2026, 3, day))) == (kept[-1] is None)
    assert kept == [None, None, None, None, 2900, 3000, 3000, 3000, 3000]
    assert query_due(site.workspace, date(2026, 3, 10)) is None
    assert len(list(site.workspace.inbox.iterdir())) == 2


def test_a_bank_that_has_really_shrunk_gets_its_extract_once_the_rows_stop_coming(site, load):
    load(customers(1)[:2700])
    assert [fetched_rows(site, day) for day in (1, 1, 3, 4)] == [None, None, None, 2700]


def test_an_answer_that_was_quarantined_is_replaced_by_a_better_one(site, load):
    (as_of,) = query_dates(DATED, 1, date.today())
    load(customers(1).assign(Age=None), str(as_of))
    assert [cycle.verdict for cycle in site.run()] == ["broken"]
    assert site.run() == []
    load(customers(1), str(as_of))
    assert [(cycle.as_of, cycle.verdict) for cycle in site.run()] == [(as_of, "stable")]


def test_a_database_that_is_down_stops_only_a_month_that_has_no_extract(site, load, monkeypatch):
    with pytest.raises(Refused, match="didn't complete"):
        fetched_rows(site, 1)
    load(customers(1))
    assert fetched_rows(site, 2) == 3000
    monkeypatch.delenv("CHURNWATCH_DATABASE_URL")
    assert fetched_rows(site, 3) == 3000


def test_past_months_are_fetched_and_those_without_rows_left_out(load, tmp_path):
    load(customers(1)[:3], ["2025-12-31", "2026-02-28", "2026-02-28"])
    days = query_dates(DATED, 3, date(2026, 3, 9))
    assert list(fetch_months(DATED, days, tmp_path).values()) == [1, 0, 2]
    (closures := tmp_path / "closures_2026-02.csv").touch()
    with queried_folder(DATED, days, closures) as folder:
        names = sorted(path.name for path in folder.iterdir())
    assert names == [closures.name, "query_2025-12-31.parquet", "query_2026-02-28.parquet"]
    assert not folder.exists()
    with pytest.raises(Refused, match="can't fetch past months"):
        query_dates("select * from customers", 2, date(2026, 3, 9))
