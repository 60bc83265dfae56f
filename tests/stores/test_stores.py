"""Each archive is a workspace of simulated customers, as the release that brought its format left it."""

import tarfile
from datetime import date
from pathlib import Path

import pytest

from churnwatch.keys import PROBABILITY
from churnwatch.scoring.explanation import explain_customer
from churnwatch.store.ledger import STORE_FORMAT
from churnwatch.store.scores import scores_of
from churnwatch.store.versions import open_version
from tasks.check import score_file
from tasks.status import read_status
from tests.workspaces import Site, customers

FEBRUARY = date(2026, 2, 28)


@pytest.fixture(params=range(1, STORE_FORMAT + 1))
def stored(request, tmp_path, unorchestrated):
    with tarfile.open(Path(__file__).with_name(f"format-{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path / "site", filter="data")
    return Site(tmp_path / "site")


def test_its_ledger_models_and_reasons_open(stored):
    status = read_status(stored.workspace, FEBRUARY)
    assert [cycle.decision for cycle in status.cycles] == ["first_model", "rejected", "quarantined"]
    for challenge in status.models:
        version = open_version(stored.workspace, challenge.version)
        version.require_whole()
        assert version.model.predict(version.reference).mean() == pytest.approx(0.17, abs=0.03)
    assert explain_customer(stored.workspace, "00100001", FEBRUARY).reasons


def test_its_champion_still_gives_the_scores_that_it_issued(stored):
    workspace = stored.workspace
    score_file(workspace, workspace.inbox / "customers_2026-02.csv", None, stored.root / "again.csv")
    issued = scores_of(workspace, FEBRUARY).read([PROBABILITY])[PROBABILITY]
    assert list(stored.table("again.csv")["churn_probability"]) == pytest.approx(list(issued), abs=1e-6)


def test_the_next_cycle_runs_on_it(stored):
    stored.drop("2026-04", customers(3, 1000))
    assert stored.run()[-1].call_list
