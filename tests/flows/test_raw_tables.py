import sqlite3
from contextlib import closing
from datetime import date

import pandas as pd
import pytest

from churnwatch.setup.hints import Hints
from churnwatch.setup.tables.given import Given
from churnwatch.simulation import Bank, RawTables, Scenario, write_tables
from churnwatch.sources.query import fetch_due_tables
from churnwatch.store.versions import require_champion
from tasks.create import init_workspace
from tasks.prune import prune
from tests.workspaces import QUICK, Site


def set_up(folder, data, *pairs, as_of=None, **given):
    workspace, notes = init_workspace(
        folder / "workspace", data, Hints.typed(pairs), as_of, None, tables=Given(**given)
    )
    return Site(workspace.root).set(**QUICK), " ".join(notes)


def months_of(bank, count):
    tables = RawTables(bank)
    for _ in range(count):
        yield bank.as_of, tables.next_month()
        bank.advance()


def test_from_monthly_tables_to_a_list_a_quarantine_and_its_cure(unorchestrated, tmp_path):
    *history, broken, last = months_of(Bank(2500, start="2025-01-31", scenario=Scenario(broken=(7,))), 9)
    for day, tables in history:
        write_tables(tables, day, tmp_path / "tables")
    site, notes = set_up(tmp_path, tmp_path / "tables", "labels.horizon_months=3")
    settings = site.workspace.settings.tables
    assert [(table.name, table.activity) for table in settings.events] == [
        ("transactions", True),
        ("complaints", False),
        ("logins", True),
    ]
    assert settings.events[0].by_bank == ("account fee", "interest") and "Who came back" in notes

    (first,) = site.run()
    assert (first.verdict, first.decision) == ("stable", "first_model")
    assert require_champion(site.workspace).evaluation.metrics.roc_auc > 0.75
    assert "No salary for" in (site.root / first.call_list).read_text()
    for page in (site.root / first.report, site.root / "data/store/models/v1/card.html"):
        assert "Leaving means closing the last account within 3 months, or no activity" in page.read_text()

    write_tables(broken[1], broken[0], site.workspace.inbox)
    assert site.outcomes() == [("broken", "quarantined")]
    write_tables(last[1], last[0], site.workspace.inbox)
    assert site.run()[-1].verdict == "stable"

    key = site.table(first.call_list)["customer_id"][0]
    assert "transactions_2025-01-31_simulated.parquet" in prune(site.workspace, None, [key], None).bank_files


def test_todays_state_gives_nothing_away_where_leaving_is_random(unorchestrated, tmp_path):
    bank = Bank(3000, start="2025-01-31", scenario=Scenario(random_churn=True))
    months = [tables for _, tables in months_of(bank, 9)]
    accounts, customers = months[-1]["accounts"], months[-1]["customers"]
    is_open = customers["customer_id"].isin(accounts["customer_id"][accounts["closed_on"].isna()])
    customers = customers.assign(status=is_open.map({True: "A", False: "Z"}), segment=is_open * 1)
    today = {"customers": customers[is_open | (customers.index % 2 == 0)], "accounts": accounts}
    transactions = pd.concat(month["transactions"] for month in months)
    write_tables(today | {"transactions": transactions}, date(2025, 9, 30), tmp_path / "tables")
    site, _ = set_up(tmp_path, tmp_path / "tables", "labels.horizon_months=3", "tables.churn=closed")
    challenge = site.train()
    assert challenge.outcome == "rejected" and challenge.roc_auc == pytest.approx(0.5, abs=0.05)


def test_tables_from_a_database_are_fetched_for_each_month_that_they_lack(tmp_path, monkeypatch):
    events = pd.concat(tables["logins"] for _, tables in months_of(Bank(300, start="2025-01-31"), 6))
    with closing(sqlite3.connect(tmp_path / "bank.db")) as database:
        events.assign(logged_in_on=events["logged_in_on"].dt.date.astype(str)).to_sql(
            "logins", database, index=False
        )
    monkeypatch.setenv("CHURNWATCH_DATABASE_URL", f"sqlite:///{tmp_path}/bank.db")
    queries = {"logins": "select * from logins where logged_in_on <= :as_of"}
    site, _ = set_up(tmp_path, None, as_of=date(2025, 4, 30), queries=queries)
    for _ in range(2):
        fetch_due_tables(site.workspace, date(2025, 7, 2))
    assert sorted(path.stem[-5:] for path in site.workspace.inbox.iterdir()) == ["04-30", "05-31", "06-30"]


def test_the_german_bank_gives_a_list_with_nothing_edited(unorchestrated, tmp_path, real_data):
    site, notes = set_up(tmp_path, real_data / "german-bank", "tables.churn=either")
    (cycle,) = site.run()
    assert "verstorben (137)" in notes and (cycle.verdict, cycle.decision) == ("stable", "first_model")
    calls = site.table(cycle.call_list)
    assert len(calls) > 100 and calls["reason_1"][:50].str.startswith("No ").all()


def test_the_czech_bank_joins_through_its_links_and_nobody_leaves(tmp_path, real_data):
    site, notes = set_up(tmp_path, real_data / "events" / "berka")
    tables = site.workspace.settings.tables
    assert [table.name for table in (tables.customers, tables.links, tables.accounts)] == [
        "client",
        "disp",
        "account",
    ]
    assert tables.events[0].account == "account_id" and "Nobody in these tables leaves" in notes
