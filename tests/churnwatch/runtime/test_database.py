"""Timeouts, against a real PostgreSQL server and SQLite."""

import os
import signal
import socket
import sqlite3
from contextlib import closing, contextmanager
from datetime import date
from threading import Event

import pytest
import sqlalchemy

from churnwatch.errors import Refused
from churnwatch.runtime import database
from churnwatch.runtime.database import with_database
from churnwatch.runtime.database_timeouts import DatabaseTimeoutError, apply_timeouts
from churnwatch.scoring.output_table import remove_from_table
from churnwatch.settings.operation import ComputeSettings
from churnwatch.settings.params import editing
from churnwatch.setup.hints import Hints
from churnwatch.setup.tables.given import Given
from churnwatch.sources.query import fetch_due_extracts, fetch_due_tables
from churnwatch.sources.sql import URL_VARIABLE, save_query
from churnwatch.workspace import Workspace
from monitoring.pending import circumstances
from tasks.create import init_workspace
from tests.postgres_server import PASSWORD, postgres_server
from tests.workspaces import customers

QUERY = "select * from customers where day <= :as_of"
SHORT_LOCK_TIMEOUT = {"lock_timeout_seconds": 0.05}
LOCK_MESSAGE = "timed out waiting for a lock.*compute.lock_timeout_seconds"
QUERY_MESSAGE = "timed out.*compute.query_timeout_seconds"


@pytest.fixture(scope="module")
def engine():
    with postgres_server() as url:
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        customers(1).assign(day=date(2026, 2, 28)).to_sql("customers", engine, index=False)
        yield engine


@pytest.fixture(autouse=True)
def database_url(engine, monkeypatch):
    url = engine.url.render_as_string(hide_password=False)
    monkeypatch.setenv(URL_VARIABLE, url)
    monkeypatch.setenv("CHURNWATCH_OUTPUT_URL", url)
    return url


@contextmanager
def lock_table(engine, name="customers"):
    with engine.connect() as connection:
        connection.exec_driver_sql(f"lock table {name}")
        yield


def run_briefly(work):
    with apply_timeouts(ComputeSettings(query_timeout_seconds=1)):
        return with_database(URL_VARIABLE, work, "The query", "It failed.")


def test_run_locked_table_emails_technical_and_next_run_succeeds(site, engine, smtp):
    site.set(input={"query": QUERY}, compute=SHORT_LOCK_TIMEOUT, email=smtp.settings)
    with lock_table(engine), pytest.raises(Refused, match=LOCK_MESSAGE):
        site.run()
    text = smtp.messages[0].get_content()
    assert smtp.recipients == [["data@bank.test"]]
    assert "timed out" in text and "compute.lock_timeout_seconds" in text and PASSWORD not in text
    assert len(list(site.workspace.inbox.iterdir())) == 1
    fetch_due_extracts(site.workspace, date(2026, 3, 1))
    assert (site.workspace.inbox / "query_2026-02-28.parquet").exists()


def test_fetch_due_extracts_month_has_file_timeout_is_raised(site, engine):
    workspace = site.set(input={"query": QUERY}, compute=SHORT_LOCK_TIMEOUT).workspace
    fetch_due_extracts(workspace, date(2026, 3, 1))
    with lock_table(engine), pytest.raises(DatabaseTimeoutError, match=LOCK_MESSAGE):
        fetch_due_extracts(workspace, date(2026, 3, 2))


@pytest.mark.parametrize("has_file", [False, True])
def test_fetch_due_tables_locked_table_timeout_is_raised(site, engine, has_file):
    events = [{"name": "logins", "customer": "Client No", "time": "day", "query": QUERY}]
    workspace = site.set(
        tables={"events": events, "since": "2026-01-31"}, compute=SHORT_LOCK_TIMEOUT
    ).workspace
    if has_file:
        fetch_due_tables(workspace, date(2026, 3, 1))
    with lock_table(engine), pytest.raises(DatabaseTimeoutError, match=f"logins_.*{LOCK_MESSAGE}"):
        fetch_due_tables(workspace, date(2026, 3, 2))


@pytest.mark.parametrize("is_raw_table", [False, True])
def test_init_locked_table_times_out_and_leaves_nothing(engine, tmp_path, is_raw_table):
    pairs = ["compute.lock_timeout_seconds=0.05", *([] if is_raw_table else [f"input.query={QUERY}"])]
    given = Given(queries={"logins": QUERY} if is_raw_table else {})
    with lock_table(engine), pytest.raises(Refused, match=LOCK_MESSAGE):
        init_workspace(tmp_path / "bank", None, Hints.typed(pairs), None, None, tables=given)
    assert list(tmp_path.iterdir()) == []


def test_output_table_locked_times_out_and_emails_technical(site, engine, smtp):
    site.set(output={"table": "scores"}, compute=SHORT_LOCK_TIMEOUT, email=smtp.settings).run()
    with lock_table(engine, "scores"):
        site.run()
        with pytest.raises(Refused, match=LOCK_MESSAGE):
            remove_from_table(site.workspace, ["1"])
    assert smtp.recipients == [["data@bank.test"]]
    assert "compute.lock_timeout_seconds" in smtp.messages[0].get_content()


@pytest.mark.parametrize(("options", "expected"), [("", "1min"), ("?options=-clock_timeout%3D2s", "2s")])
def test_with_database_default_settings_limit_lock_waits(database_url, monkeypatch, options, expected):
    monkeypatch.setenv(URL_VARIABLE, database_url + options)
    assert (
        run_briefly(lambda connection: connection.exec_driver_sql("show lock_timeout").scalar()) == expected
    )


def test_save_query_slower_than_lock_timeout_completes(tmp_path):
    with apply_timeouts(ComputeSettings(**SHORT_LOCK_TIMEOUT)):
        assert save_query("select 1 as id from pg_sleep(0.3)", tmp_path / "rows.parquet") == 1


def test_save_query_slower_than_query_timeout_is_cancelled_on_server(engine, tmp_path):
    timeouts = apply_timeouts(ComputeSettings(query_timeout_seconds=1))
    with timeouts, pytest.raises(DatabaseTimeoutError, match=QUERY_MESSAGE):
        save_query("select 1 as id from pg_sleep(600)", tmp_path / "rows.parquet")
    with engine.connect() as connection:
        assert (
            connection.exec_driver_sql("select pid from pg_stat_activity where wait_event = 'PgSleep'").all()
            == []
        )
    assert list(tmp_path.iterdir()) == []


def test_save_query_server_statement_timeout_is_a_timeout(database_url, monkeypatch, tmp_path):
    monkeypatch.setenv(URL_VARIABLE, f"{database_url}?options=-cstatement_timeout%3D500")
    with pytest.raises(DatabaseTimeoutError, match="statement_timeout"):
        save_query("select 1 as id from pg_sleep(600)", tmp_path / "rows.parquet")


def test_with_database_server_stops_answering_times_out(monkeypatch):
    monkeypatch.setattr(database, "CANCEL_SECONDS", 0.1)
    stopped_pids = []

    def stop_server_and_query(connection):
        stopped_pids.append(connection.exec_driver_sql("select pg_backend_pid()").scalar())
        os.kill(stopped_pids[0], signal.SIGSTOP)
        connection.exec_driver_sql("select 1")

    try:
        with pytest.raises(DatabaseTimeoutError, match=QUERY_MESSAGE):
            run_briefly(stop_server_and_query)
    finally:
        for pid in stopped_pids:
            os.kill(pid, signal.SIGCONT)


def test_with_database_silent_listener_connection_times_out(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        monkeypatch.setenv(URL_VARIABLE, f"postgresql+psycopg://bank@{address}/bank?connect_timeout=2")
        with pytest.raises(DatabaseTimeoutError, match=r"timed out while connecting.*connect_timeout"):
            save_query("select 1", tmp_path / "rows.parquet")


def test_with_database_abandoned_work_never_commits(engine, monkeypatch):
    monkeypatch.setattr(database, "CANCEL_SECONDS", 0.1)
    resume, finished = Event(), Event()

    def commit_late(connection):
        try:
            connection.exec_driver_sql("create table late (id int)")
            resume.wait()
            connection.commit()
        finally:
            finished.set()

    with pytest.raises(DatabaseTimeoutError):
        run_briefly(commit_late)
    resume.set()
    assert finished.wait(60) and not sqlalchemy.inspect(engine).has_table("late")


@pytest.mark.parametrize(
    ("setup", "query", "message"),
    [
        ("begin exclusive", "select * from customers", LOCK_MESSAGE),
        (
            "",
            "with recursive t(n) as (select 1 union all select n from t) select max(n) from t",
            QUERY_MESSAGE,
        ),
    ],
)
def test_save_query_sqlite_locked_or_endless_times_out(tmp_path, monkeypatch, setup, query, message):
    monkeypatch.setenv(URL_VARIABLE, f"sqlite:///{tmp_path}/bank.db")
    timeouts = apply_timeouts(ComputeSettings(query_timeout_seconds=2, **SHORT_LOCK_TIMEOUT))
    with closing(sqlite3.connect(tmp_path / "bank.db")) as holder:
        holder.executescript(f"create table customers (id); {setup}")
        with timeouts, pytest.raises(DatabaseTimeoutError, match=message):
            save_query(query, tmp_path / "rows.parquet")


def test_timeout_settings_absent_or_changed_start_no_cycle(site):
    with editing(site.root / "params.yaml") as document:
        del document["compute"]["lock_timeout_seconds"], document["compute"]["query_timeout_seconds"]
    without_settings, inbox = Workspace.open(site.root), site.workspace.scan()
    changed = site.set(compute={"lock_timeout_seconds": 5, "query_timeout_seconds": 9}).workspace
    assert without_settings.settings.compute == ComputeSettings()
    assert circumstances(changed, inbox) == circumstances(without_settings, inbox)
    assert site.run() == []
