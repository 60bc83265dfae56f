"""The store after accidents, and cycles whose training fails."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from churnwatch.errors import Refused
from churnwatch.promotion.by_hand import approve, roll_back
from churnwatch.store.challenges import champion_name
from churnwatch.store.versions import Lost, open_version
from flows import retraining
from tasks import gate
from tasks.status import read_status
from tests.faults import drop_a_month_that_retrains
from tests.workspaces import customers


def kept_files(site):
    folders = [site.workspace.store / name for name in ("models", "scores", "calls")]
    paths = [path for folder in (*folders, site.workspace.data / "reports") for path in folder.rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def execute(ledger, statement):
    with closing(sqlite3.connect(ledger)) as database, database:
        database.execute(statement)


def words(site, cycle):
    return " ".join(site.text(cycle).split())


@pytest.mark.parametrize(
    "harm",
    [
        lambda ledger: ledger.unlink(),
        lambda ledger: ledger.write_bytes(b""),
        lambda ledger: ledger.write_bytes(ledger.read_bytes()[:-4096]),
        lambda ledger: ledger.write_bytes(b"not a database" * 100),
        lambda ledger: execute(ledger, "delete from entries"),
        lambda ledger: execute(
            ledger, "delete from entries where id >= (select id from entries where kind = 'listed')"
        ),
    ],
    ids=["missing", "empty", "cut short", "overwritten", "no entries", "last entries lost"],
)
def test_a_harmed_ledger_is_refused_until_it_is_restored(site, harm):
    ledger, before = site.workspace.ledger.path, kept_files(site)
    backup = ledger.read_bytes()
    harm(ledger)
    for work in (site.run, site.run, site.train):
        with pytest.raises(Refused, match="backup"):
            work()
    assert kept_files(site) == before
    ledger.write_bytes(backup)
    assert site.run() == []


def test_an_older_ledger_is_refused(site):
    older = site.workspace.ledger.path.read_bytes()
    site.drop("2026-02", customers(1))
    site.run()
    site.workspace.ledger.path.write_bytes(older)
    with pytest.raises(Refused, match="doesn't know data/store/scores/2026-02-28"):
        site.run()


def test_a_folder_left_by_a_killed_training_is_reused_if_the_same_and_else_kept(site, monkeypatch):
    def killed(**training):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(gate, "write_model_card", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
            site.set(training=training).train()

    killed(class_weights=True)
    assert site.train().version == "v2"
    killed(families=["cart"])
    before = kept_files(site)
    assert site.set(training={"families": ["linear"]}).train().version == "v4"
    assert kept_files(site).items() >= before.items()


@pytest.mark.parametrize("lost", [".", "manifest.json", "model/model.json"])
def test_the_next_extract_replaces_a_lost_champion(site, lost):
    path = site.workspace.store / "models" / "v1" / lost
    shutil.rmtree(path) if path.is_dir() else path.write_text("{}")
    with pytest.raises(Lost, match="Restore"):
        site.workspace.predictor()
    site.drop("2026-02", customers(1))
    (cycle,) = site.run()
    assert (cycle.decision, cycle.champion, bool(cycle.call_list)) == ("first_model", "v2", True)
    assert "model v1 are gone or damaged, so v2 was trained" in words(site, cycle)


def test_both_cures_for_a_lost_champion_work(site, tmp_path):
    folder = site.workspace.store / "models" / "v1"
    shutil.move(folder, tmp_path / "backup")
    assert site.run() == []
    status = read_status(site.workspace, site.workspace.scan().files[0].as_of)
    assert (status.champion, "run `churnwatch train`" in status.notes[0]) == (None, True)

    retrained = site.copy(tmp_path / "retrained")
    assert (retrained.train().outcome, champion_name(retrained.workspace.ledger)) == ("first_model", "v2")
    shutil.move(tmp_path / "backup", folder)
    site.run()
    assert champion_name(site.workspace.ledger) == "v1"


def test_a_lost_champion_can_be_rolled_back_and_lost_versions_are_passed_over(site):
    site.set(training={"class_weights": True}).train()
    approve(site.workspace, "v2", "Try it", None)
    site.drop("2026-02", customers(1))
    site.run()
    shutil.rmtree(open_version(site.workspace, "v2").folder)
    site.run()
    roll_back(site.workspace, "It is lost", None)
    site.drop("2026-02", customers(1, labelled=True))
    site.drop("2026-03", customers(2))
    assert site.run()[-1].champion == "v1"
    assert site.train().version == "v3"


@pytest.mark.parametrize(
    ("step", "error"),
    [("reproduce_stage", MemoryError), ("reproduce_stage", SystemExit), ("gate_candidate", ValueError)],
)
def test_the_champion_scores_when_training_fails(site, monkeypatch, step, error):
    def failing(*_):
        raise error("Name17")

    monkeypatch.setattr(retraining, step, failing)
    drop_a_month_that_retrains(site)
    (cycle,) = site.run()
    assert (cycle.decision, cycle.champion, bool(cycle.call_list)) == ("keep", "v1", True)
    assert f"why training failed, then run churnwatch train. Unexpected {error.__name__}" in words(
        site, cycle
    )
    assert "Name17" not in site.text(cycle)
    assert "The last training failed" in read_status(site.workspace, cycle.as_of).notes[0]


def test_a_training_that_is_killed_each_time_is_given_up_and_tried_with_the_next_extract(site, monkeypatch):
    run_stage = retraining.reproduce_stage

    def killing(workspace, stage, cutoff):
        if stage == "features":
            raise KeyboardInterrupt
        run_stage(workspace, stage, cutoff)

    monkeypatch.setattr(retraining, "reproduce_stage", killing)
    drop_a_month_that_retrains(site)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            site.run()
    (cycle,) = site.run()
    assert (cycle.champion, bool(cycle.call_list)) == ("v1", True)
    assert "killed 2 times during the step features" in words(site, cycle)

    monkeypatch.setattr(retraining, "reproduce_stage", run_stage)
    site.drop("2026-07", customers(2, older=12, labelled=True, logins_effect=1.5))
    assert site.run()[0].decision == "promoted"
