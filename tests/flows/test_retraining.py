from datetime import date

import numpy as np
import pandas as pd
import pytest

from churnwatch.errors import Refused
from churnwatch.keys import DATE
from churnwatch.promotion.by_hand import approve, roll_back
from churnwatch.simulation import Bank, Scenario, write_month
from churnwatch.store.versions import open_version
from flows import retraining
from tasks.check import score_file
from tests.workspaces import Site, customers


def history(folder, months, scenario=None, size=3000):
    bank = Bank(size, seed=3, start="2022-01-31", scenario=scenario)
    for _ in range(months):
        write_month(bank, folder)
        bank.advance()
    return folder


def version_of(site, challenge):
    return open_version(site.workspace, challenge.version)


def test_a_history_trains_on_complete_horizons_without_its_broken_month(unorchestrated, tmp_path):
    site = Site.init(tmp_path, history(tmp_path / "files", 15, Scenario(broken=(4, 14))))
    challenge = site.train()
    version, table = (
        version_of(site, challenge),
        pd.read_parquet(site.workspace.pipeline / "training/table.parquet"),
    )
    assert challenge.outcome == "first_model"
    assert sorted(set(table[DATE].dt.month)) == [1, 2, 3, 4, 6, 7, 8, 9]
    assert {name[-14:-7] for name in version.manifest.left_out} == {"2022-05", "2023-03"}
    assert "trend:3:balance" in version.model.features
    assert [(test.as_of.month, test.trained_until.month) for test in version.evaluation.backtests] == [
        (7, 1),
        (8, 2),
        (9, 3),
    ]
    assert site.outcomes() == [("broken", "quarantined")]


def test_too_little_history_says_how_many_months_are_needed(unorchestrated, tmp_path):
    site = Site.init(tmp_path, history(tmp_path / "files", 3, size=500))
    with pytest.raises(Refused, match="4 more months of history"):
        site.train()
    (cycle,) = site.run()
    assert (cycle.decision, cycle.champion) == ("wait_for_labels", None)
    assert "4 more months" in site.text(cycle)


def test_random_leaving_is_reported_as_chance_with_trends_and_real_macro(unorchestrated, tmp_path, real_data):
    files = history(tmp_path / "files", 14, Scenario(random_churn=True), size=4000)
    site = Site.init(
        tmp_path, files, real_data / "macro", training={"families": ["boosting"]}, history={"backtests": 0}
    )
    challenge = site.train()
    version = version_of(site, challenge)
    interval = version.evaluation.metrics.intervals["roc_auc"]
    assert interval.low < 0.5 < interval.high
    assert challenge.outcome == "rejected"
    assert b"macro:UNRATE" in version.read("contest.json")


@pytest.mark.parametrize("resampling", ["none", "smote"])
def test_shuffled_labels_are_reported_and_not_put_live(unorchestrated, tmp_path, resampling):
    frame = customers(0, 8000, labelled=True)
    frame["Left"] = np.random.default_rng(1).permutation(frame["Left"])
    site = Site.init(tmp_path, frame, training={"families": ["forest"], "resampling": resampling})
    challenge = site.train()
    assert challenge.roc_auc == pytest.approx(0.5, abs=0.05)
    assert challenge.outcome == "rejected"
    with pytest.raises(Refused, match="not clearly better than chance"):
        approve(site.workspace, "v1", "Anyway", None)


def test_the_same_data_and_settings_give_no_second_version(site):
    again = site.train()
    assert (again.version, again.outcome) == ("v1", "keep")
    assert [path.name for path in (site.workspace.store / "models").iterdir()] == ["v1"]


def test_rollback_restores_the_earlier_scores_exactly(site, tmp_path):
    customers(5).to_csv(tmp_path / "new.csv", index=False)

    def scores():
        score_file(site.workspace, tmp_path / "new.csv", None, tmp_path / "scores.csv")
        return (tmp_path / "scores.csv").read_bytes()

    before = scores()
    site.set(
        columns={"excluded": {"Age": "policy"}}, features={"ratios": {"per_login": ["Balance", "Logins"]}}
    )
    challenge = site.train()
    assert (challenge.outcome, challenge.reason) == (
        "promoted",
        "model v1 uses Age, which the settings now leave out",
    )
    assert "Age" not in open_version(site.workspace, "v2").model.features
    assert scores() != before
    roll_back(site.workspace, "Less accurate", None)
    assert scores() == before
    with pytest.raises(Refused, match="no earlier model"):
        roll_back(site.workspace, "Again", None)


def test_a_damaged_version_is_not_put_live(site):
    site.set(training={"class_weights": True}).train()
    (site.workspace.store / "models/v2/contract.json").write_text("{}")
    with pytest.raises(Refused, match=r"contract\.json has changed"):
        approve(site.workspace, "v2", "Try it", None)


def test_an_input_replaced_during_training_is_not_recorded_as_used(site, monkeypatch):
    site.drop("2026-02", customers(1, labelled=True))
    run_stage = retraining.reproduce_stage

    def replacing(workspace, stage, cutoff):
        run_stage(workspace, stage, cutoff)
        if stage == "snapshot":
            site.drop("2026-02", customers(2, labelled=True))

    monkeypatch.setattr(retraining, "reproduce_stage", replacing)
    with pytest.raises(Refused, match="was replaced"):
        site.train()
    assert not (site.workspace.store / "models" / "v2").exists()


def test_a_cycle_that_catches_up_trains_with_its_own_cutoff(site):
    site.drop("2026-02", customers(1, older=12, labelled=True))
    site.drop("2026-03", customers(2, older=12, labelled=True))
    site.run()
    assert open_version(site.workspace, "v2").manifest.labelled == [date(2026, 1, 31), date(2026, 2, 28)]


def test_labels_that_have_come_and_gave_no_model_are_not_said_to_be_due(unorchestrated, tmp_path):
    frame = customers(0, labelled=True)
    site = Site.init(tmp_path, frame.assign(Left=frame["Left"].to_numpy()[::-1]))
    site.train()
    (cycle,) = site.run()
    assert (cycle.champion, cycle.call_list) == (None, None)
    assert "Newer labels are needed" in " ".join(site.text(cycle).split())
