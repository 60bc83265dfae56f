import signal
import subprocess
import sys
from datetime import date

import pandas as pd
import pytest
import sqlalchemy

from churnwatch.files import remove
from churnwatch.retention.withdrawing import withdraw_list
from churnwatch.scoring.output_table import remove_from_table
from churnwatch.scoring.table_rows import URL_VARIABLE
from churnwatch.store.lists import current_list
from churnwatch.store.records import Setup
from tasks.housekeeping import send_mail
from tests.postgres_server import PASSWORD, postgres_server
from tests.workspaces import customers

JANUARY, FEBRUARY = "2026-01-31", "2026-02-28"
KILLED_WHILE_WRITING = """
import os, signal, sys
from churnwatch import Workspace
from churnwatch.scoring import output_table, table_rows

insert, table_rows.BATCH_ROWS = table_rows.ScoresTable._insert, 1000
table_rows.ScoresTable._insert = lambda *given: (insert(*given), os.kill(os.getpid(), signal.SIGKILL))
output_table.update_table(Workspace.open(sys.argv[1]), "scores")
"""


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        yield url


class Database:
    def __init__(self, url):
        self.url, self.engine = url, sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)

    def do(self, statement):
        with self.engine.begin() as connection:
            connection.exec_driver_sql(statement)

    def rows(self):
        return pd.read_sql("select * from scores order by as_of, customer_id", self.engine).astype(
            {"as_of": str}
        )

    def counts(self):
        return self.rows()["as_of"].value_counts().to_dict()


@pytest.fixture
def database(request, site, tmp_path, monkeypatch):
    is_postgres = getattr(request, "param", "") == "postgres"
    database = Database(
        request.getfixturevalue("postgres") if is_postgres else f"sqlite:///{tmp_path}/crm.db"
    )
    database.do("drop table if exists scores")
    monkeypatch.setenv(URL_VARIABLE, database.url)
    site.set(output={"table": "scores"})
    return database


on_both = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)


@on_both
def test_the_table_follows_the_lists(site, database):
    odd = ["'); drop table scores; --", 'Zoë "x", \\N']
    february = customers(1).replace({"Client No": dict(zip(["00100001", "00100002"], odd, strict=True))})
    site.set(compute={"partition_rows": 700}).drop("2026-02", february)
    (cycle,) = site.run()
    calls, rows = site.table(cycle.call_list), database.rows().query("as_of == @FEBRUARY")
    listed = rows[rows["status"] == "listed"].sort_values("rank").reset_index(drop=True)
    shared = ["customer_id", "rank", "risk_tier", "customer_value", "reason_1", "action"]
    pd.testing.assert_frame_equal(listed[shared], calls[shared], check_dtype=False)
    assert listed["churn_probability"].tolist() == pytest.approx(calls["churn_probability"], abs=1e-4)
    assert (rows["rank"].count(), set(rows["model"])) == (len(calls), {"v1"})
    assert rows["customer_id"].str.contains("drop table|Zoë").sum() == 2
    assert database.counts() == {JANUARY: 3000, FEBRUARY: 3000}
    assert send_mail(site.workspace) == []

    site.drop("do_not_contact_2026-02-28.csv", pd.DataFrame({"Client No": calls["customer_id"][:1]}))
    site.run()
    late = database.rows().set_index("customer_id").loc[calls["customer_id"][0]]
    assert (late["status"], pd.isna(late["rank"]), pd.isna(late["reason_1"])) == (
        "do not contact",
        True,
        True,
    )

    site.drop("2026-02", february[:2900])
    site.run()
    assert database.counts() == {JANUARY: 3000, FEBRUARY: 2900}

    withdraw_list(site.workspace, current_list(site.workspace.ledger), "v1", "A mistake")
    assert send_mail(site.workspace) == [f"The scores of {FEBRUARY} were removed from scores."]
    assert database.counts() == {JANUARY: 3000}
    site.run()
    assert remove_from_table(site.workspace, ["100003"], before=date(2026, 2, 1)) == 3001
    site.run()
    assert database.counts() == {FEBRUARY: 2899}


@on_both
def test_a_killed_writer_leaves_the_rows_whole_and_the_next_run_finishes(site, database):
    site.drop("2026-02", customers(1))
    site.run()
    before = database.rows()
    site.set(output={"table": None}).drop("2026-02", customers(1)[:2900])
    site.run()
    site.drop("2026-03", customers(2))
    site.run()

    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, site.root])
    assert killed.returncode == -signal.SIGKILL
    pd.testing.assert_frame_equal(database.rows(), before)
    assert site.set(output={"table": "scores"}).run() == []
    assert database.counts() == {JANUARY: 3000, FEBRUARY: 2900, "2026-03-31": 3000}


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_failure_holds_up_no_list_tells_no_customer_and_is_tried_again(site, database, smtp):
    site.set(email=smtp.settings).run()
    database.do("alter table scores add constraint few check (customer_id < '00102000')")
    site.drop("2026-02", customers(1))
    assert site.run()[0].call_list
    (note,) = send_mail(site.workspace)
    assert "CheckViolation" in note
    assert ["table" in message["Subject"] for message in smtp.messages] == [False, True]
    assert not any(secret in note + smtp.messages[1].get_content() for secret in ("00102", PASSWORD))
    assert database.counts() == {JANUARY: 3000}
    database.do("alter table scores drop constraint few")
    site.run()
    assert database.counts() == {JANUARY: 3000, FEBRUARY: 3000}


def test_a_table_that_is_someone_elses_is_left_alone(site, database):
    database.do("create table scores as select '2026-01-31' as as_of, 'theirs' as customer_id")
    assert "lacks churn_probability" in send_mail(site.workspace)[0]
    assert database.counts() == {JANUARY: 1}
    database.do("drop table scores")
    send_mail(site.workspace)
    site.workspace.ledger.add(Setup())
    assert "another workspace's scores" in send_mail(site.workspace)[0]


def test_an_emptied_table_is_filled_again_but_lost_scores_delete_nothing(site, database):
    site.run()
    database.do("delete from scores")
    site.run()
    remove(site.workspace.store / "scores")
    site.run()
    assert database.counts() == {JANUARY: 3000}


def test_nobody_is_listed_while_the_list_is_suspended(site, database):
    site.drop("do_not_contact_2026-01-31.csv", pd.DataFrame({"Client No": ["1.23E+15"]}))
    site.run()
    rows = database.rows()
    assert ("suspended" in set(rows["status"]), "listed" in set(rows["status"])) == (True, False)


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_update_table_row_level_security_writes_rows(site, database, monkeypatch):
    send_mail(site.workspace)
    database.do(f"create role writer login password '{PASSWORD}'; grant all on scores to writer")
    database.do("alter table scores enable row level security; create policy open on scores using (true)")
    database.do("delete from scores")
    monkeypatch.setenv(URL_VARIABLE, database.url.replace("//bank:", "//writer:"))
    assert send_mail(site.workspace) == [f"The scores of {JANUARY} were written to scores."]
    assert database.counts() == {JANUARY: 3000}
