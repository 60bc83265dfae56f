"""Raw tables whose deliveries are corrected, removed or hold an erased customer."""

import os
from itertools import islice

import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.retention.measured import measure_results
from churnwatch.simulation import Bank, write_tables
from churnwatch.store.challenges import Challenge
from churnwatch.store.lists import Withdrawn
from tasks.accept import accept
from tasks.prune import prune
from tests.raw_tables import init_site, iterate_months
from tests.workspaces import without_orchestration

HISTORY_MONTHS = 16


@pytest.fixture(scope="module")
def months():
    return list(islice(iterate_months(Bank(900, start="2024-01-31")), HISTORY_MONTHS + 1))


@pytest.fixture(scope="module")
def listed_site(months, tmp_path_factory):
    directory = tmp_path_factory.mktemp("raw")
    for as_of, tables in months[:-1]:
        write_tables(tables, as_of, directory / "tables")
    with without_orchestration():
        site = init_site(directory, directory / "tables", horizon=2).set(retention={"capacity": 30})
        (cycle,) = site.run()
    return site, cycle


@pytest.fixture
def site(listed_site, unorchestrated, tmp_path):
    return listed_site[0].copy(tmp_path / "site")


@pytest.fixture(scope="module")
def expected_scores(listed_site, months, tmp_path_factory):
    """The next month's scores, where nothing has gone wrong."""
    site = listed_site[0].copy(tmp_path_factory.mktemp("expected") / "site")
    deliver_month(site, months[-1])
    with without_orchestration():
        return read_scores(site, site.run()[-1])


def deliver_month(site, month, **replaced_tables):
    as_of, tables = month
    write_tables(tables | replaced_tables, as_of, site.workspace.inbox)


def read_scores(site, cycle):
    return site.table(cycle.scores).set_index("customer_id")["churn_probability"]


def archive_deliveries(site, months, directory, table="*"):
    paths = [path for as_of, _ in months for path in site.workspace.inbox.glob(f"{table}_{as_of}_*")]
    return [path.rename(directory / path.name) for path in paths]


@pytest.mark.parametrize("mistake", ["doubled", "amounts"])
def test_run_later_file_of_a_date_replaces_the_earlier(site, months, expected_scores, mistake):
    as_of, tables = months[-1]
    right = tables["transactions"]
    wrong = right.assign(transaction_id="X" + right["transaction_id"], amount=right["amount"] * 1.5)
    deliver_month(site, months[-1], transactions=pd.concat([right, wrong]) if mistake == "doubled" else wrong)
    assert (site.run()[-1].verdict == "broken") == (mistake == "doubled")
    right.to_csv(path := site.workspace.inbox / f"transactions_{as_of}_v2_simulated.csv", index=False)
    os.utime(path, (0, 0))  # a copy can keep its original's time
    (cycle,) = site.run()
    pd.testing.assert_series_equal(read_scores(site, cycle), expected_scores)
    assert f"transactions_{as_of}_simulated.parquet is not read" in (site.root / cycle.report).read_text()


def test_run_oldest_months_removed_changes_no_list_model_or_score(
    site, listed_site, months, expected_scores, tmp_path
):
    issued = site.table(listed_site[1].call_list)
    archive_deliveries(site, months[:2], tmp_path)
    assert site.run() == [] and site.table(listed_site[1].call_list).equals(issued)
    deliver_month(site, months[-1])
    (cycle,) = site.run()
    pd.testing.assert_series_equal(read_scores(site, cycle), expected_scores)
    assert cycle.inbox_notes == [] and len(site.workspace.ledger.all(Challenge)) == 1
    assert site.train().version == "v2"
    assert site.workspace.predictor("v2").version.manifest.labelled == [months[13][0], months[14][0]]


@pytest.mark.parametrize(
    ("removed", "table", "named"),
    [(slice(7), "*", "June 2024, July 2024."), (slice(9, 10), "logins", "logins of October 2024")],
)
def test_run_needed_months_removed_gives_no_list_until_they_are_back(
    site, months, expected_scores, tmp_path, removed, table, named
):
    archived = archive_deliveries(site, months[removed], tmp_path, table)
    assert site.run() == [] and not site.workspace.ledger.all(Withdrawn)
    deliver_month(site, months[-1])
    (stopped,) = site.run()
    assert (stopped.scores, stopped.call_list) == (None, None) and named in site.text(stopped)
    with pytest.raises(Refused, match="no longer in data/inbox"):
        accept(site.workspace, None, "Please", None)
    for path in archived:
        path.rename(site.workspace.inbox / path.name)
    (cycle,) = site.run()
    pd.testing.assert_series_equal(read_scores(site, cycle), expected_scores)


def test_run_full_dump_stands_in_for_all_removed_deliveries(site, months, expected_scores, tmp_path):
    archive_deliveries(site, months, tmp_path, "transactions")
    deliver_month(site, months[-1], transactions=pd.concat(tables["transactions"] for _, tables in months))
    (cycle,) = site.run()
    pd.testing.assert_series_equal(read_scores(site, cycle), expected_scores)
    assert len(site.workspace.ledger.all(Challenge)) == 1


def test_prune_erased_customer_and_accounts_stay_out_of_the_cache(site, listed_site, months, expected_scores):
    key = site.table(listed_site[1].call_list)["customer_id"][0]
    assert (
        f"transactions_{months[-2][0]}_simulated.parquet"
        in prune(site.workspace, None, [key], None).bank_files
    )
    assert site.run() == []
    deliver_month(site, months[-1])
    (cycle,) = site.run()
    pd.testing.assert_series_equal(read_scores(site, cycle), expected_scores.drop(key, errors="ignore"))
    paths = [path for path in site.workspace.data.rglob("*.parquet") if "inbox" not in path.parts]
    for path in filter(os.path.isfile, paths):
        keys = pd.read_parquet(path).filter(regex="^(@customer|customer_id|holder|account)$").astype("str")
        assert not keys.isin([key, f"{key}01"]).any(axis=None), path


def test_measure_results_draws_whose_outcome_needs_removed_months_are_left_out(site, months, tmp_path):
    assert measure_results(site.workspace).pending > 0
    archive_deliveries(site, months[HISTORY_MONTHS - 2 : HISTORY_MONTHS - 1], tmp_path, "logins")
    assert measure_results(site.workspace).pending == 0
