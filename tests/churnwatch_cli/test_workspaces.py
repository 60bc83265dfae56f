"""The options of `init`."""

import sqlite3
import sys
from contextlib import closing
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

from churnwatch.errors import Undecided
from churnwatch.workspace import Workspace
from churnwatch_cli.output import Output
from churnwatch_cli.prompts import ask_at_terminal
from tests.workspaces import customers

SETTINGS = {
    "workspace.name=North": "North",
    "columns.excluded.Logins=a leak": {"Logins": "a leak"},
    "columns.placeholders={Age: [18]}": {"Age": (18,)},
    "columns.tenure_unit=days": "days",
    "columns.calendar=region": ("Region",),
    "input.aliases.Saldo=Balance": {"Saldo": "Balance"},
    "inbox.overdue_days=null": None,
    "labels.not_churn=fraud, moved abroad": ("fraud", "moved abroad"),
    "history.half_life=null": None,
    "features.ratios.per_year=[Balance, Tenure]": {"per_year": ("Balance", "Tenure")},
    "features.trend_months=2,6": (2, 6),
    "macro.lag_days.DFF=9": {"DFF": 9},
    "training.parameters.boosting={depth: 4}": {"boosting": {"depth": 4}},
    "training.class_weights=true": True,
    "validation.max_null_rise=0.3": 0.3,
    "retention.adviser_column=Region": "Region",
    "retention.adviser_capacities.North=40": {"North": 40},
    "email.to=a@bank.test,b@bank.test": ("a@bank.test", "b@bank.test"),
    "schedule.cron=0 7 * * 1": "0 7 * * 1",
}


@pytest.fixture
def init(run_json, tmp_path):
    def run(*options):
        run_json("init", tmp_path / "bank", *options)
        return Workspace.open(tmp_path / "bank")

    return run


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("CHURNWATCH_DATABASE_URL", f"sqlite:///{tmp_path}/bank.db")
    with closing(sqlite3.connect(tmp_path / "bank.db")) as connection:
        yield connection


@pytest.fixture
def events():
    random, row_count = np.random.default_rng(0), 6000
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 151, row_count), "D")
    return pd.DataFrame(
        {
            "account_id": random.integers(1000, 1200, row_count),
            "booked_on": days.astype(str),
            "t2": (days - pd.Timedelta(days=1)).astype(str),
            "amount": random.normal(0, 50, row_count).round(2),
            "v2": random.normal(0, 50, row_count).round(2),
        }
    )


def list_inbox(workspace):
    return sorted(path.name for path in workspace.inbox.iterdir())


def write_csv(table, path):
    table.to_csv(path, index=False)
    return path


def test_init_set_writes_each_kind_of_value(init, tmp_path):
    data = write_csv(customers(0, 400, labelled=True), tmp_path / "customers.csv")
    settings = init("--data", data, *(f"--set={pair}" for pair in SETTINGS)).settings
    for pair, expected in SETTINGS.items():
        section, key, *_ = pair.partition("=")[0].split(".")
        actual = getattr(getattr(settings, section), key)
        assert actual == (actual | expected if isinstance(expected, dict) else expected), pair


def test_init_column_options_override_detection(init, tmp_path):
    table = customers(0, 400, labelled=True).assign(ref=range(7000, 7400), state=["x", "y"] * 200)
    options = ["--id", "REF", "--label", "state", "--churned", "y", "--as-of", "2025-03", "--horizon", 3]
    workspace = init("--data", write_csv(table, tmp_path / "customers.csv"), *options, "--input", "decimal=.")
    columns = workspace.settings.columns
    assert (columns.key, columns.label, columns.churned, columns.stayed) == ("ref", "state", "y", ("x",))
    assert (workspace.settings.labels.horizon_months, workspace.settings.input.decimal) == (3, ".")
    assert list_inbox(workspace) == ["customers_2025-03-31.csv"]


def test_init_event_options_override_detection(init, events, tmp_path):
    accounts = pd.DataFrame({"account_id": range(1000, 1200), "customer_id": np.arange(200) // 2 + 50_000})
    accounts["closed_on"] = np.where(accounts.index < 20, "2025-05-30", "")
    feature = "select customer, count(*) from postings where kind is null or amount < 0 group by 1"
    workspace = init(
        *("--events", write_csv(events, tmp_path / "postings.csv"), "--time", "t2", "--amount", "v2"),
        *("--accounts", write_csv(accounts, tmp_path / "contracts.csv"), "--churn", "closed", "--horizon", 2),
        *("--set", f"tables.features.debits={feature}"),
    )
    tables = workspace.settings.tables
    assert [(table.account, table.time, table.amount) for table in tables.events] == [
        ("account_id", "t2", "v2")
    ]
    assert (tables.accounts.name, tables.accounts.closed, tables.churn) == (
        "contracts",
        "closed_on",
        "closed",
    )
    assert "debits" in workspace.settings.columns.inputs


def test_init_table_option_saves_rows_and_query(init, events, database):
    events.rename(columns={"account_id": "customer_id"}).to_sql("postings", database, index=False)
    query = "select customer_id, booked_on, amount from postings where booked_on <= :as_of"
    workspace = init("--table", f"Card payments={query}", "--as-of", "2025-04", "--horizon", 1)
    assert [(table.name, table.query) for table in workspace.settings.tables.events] == [
        ("card_payments", query)
    ]
    assert list_inbox(workspace) == ["card_payments_2025-04-30.parquet"]


def test_init_query_and_fetch_save_requested_months(init, run_json, database, monkeypatch):
    for seed, day in enumerate(["2025-10-31", "2025-11-30", "2025-12-31", "2026-01-31"]):
        rows = customers(seed, 300 + seed, labelled=True).assign(day=day)
        rows.to_sql("customers", database, index=False, if_exists="append")
    query = 'select "Client No", Age, Balance, "Left" from customers where day = :as_of'
    workspace = init("--query", query, "--months", 2, "--as-of", "2025-12")
    assert list_inbox(workspace) == ["query_2025-11-30.parquet", "query_2025-12-31.parquet"]

    monkeypatch.chdir(workspace.root)
    assert run_json("fetch", "--months", 4, "--as-of", "2026-01")["fetched"] == [
        {"as_of": "2025-10-31", "rows": 300},
        {"as_of": "2026-01-31", "rows": 303},
    ]
    assert run_json("fetch", "--as-of", "2025-12")["fetched"] == [{"as_of": "2025-12-31", "rows": 302}]
    assert len(list_inbox(workspace)) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Name the bank's files"),
        (["--data", "data/inbox", "--months", 3], "--months says"),
        (["--data", "data/inbox", "--churn", "dormant"], "Add --events"),
        (["--data", "data/inbox", "--macro", "data/inbox"], "holds none of the series"),
        (["--data", "data/inbox", "--id", "absent"], "no such column"),
        (["--data", "data/inbox", "--churned", "Maybe"], "the values of Left are"),
        (["--data", "absent"], "no such file"),
        (["--query", "select 1 -- :as_of", "--months", 2], "has no :as_of"),
        (["--query", "select :as_of", "--as-of", date.today() + timedelta(days=1)], "hasn't come yet"),
        (["--table", "select 1"], "NAME=SQL"),
        (["--set", "capacity"], "SECTION.KEY=VALUE"),
        (["--set", "retention.carry=[a"], "write a list"),
    ],
)
def test_init_invalid_option_exits_2_and_creates_nothing(churnwatch, tmp_path, options, message):
    assert message in churnwatch("init", tmp_path / "bank", *options, exit_code=2).err
    assert not (tmp_path / "bank").exists()


@pytest.mark.parametrize(
    ("replies", "several", "expected"),
    [(["b"], False, "0"), (["1"], False, "1"), (["x", "a,b", ""], False, None), (["a, b"], True, "1,0")],
)
def test_ask_at_terminal_reply_selects_choice(monkeypatch, replies, several, expected):
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    remaining = iter(replies)
    monkeypatch.setattr("builtins.input", lambda prompt: next(remaining))
    question = Undecided("Which value?", "columns.churned", ["1", "0"], several=several)
    assert ask_at_terminal(Output(Console(quiet=True)), question) == expected
