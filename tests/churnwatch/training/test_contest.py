import pickle
from dataclasses import replace

import numpy as np
import pytest

from churnwatch.errors import Refused
from churnwatch.evaluation.metrics import measure
from churnwatch.training import Contest, TrialResult, fit_model, run_trial, train_model
from churnwatch.training.splits import sample


def test_boosting_wins_where_a_line_fails_within_budget_and_with_fixed_values(churn_rows, quick_training):
    rows = churn_rows()
    rows = replace(rows, features=rows.features.assign(age=np.cos(np.floor(rows.features["age"] / 5) * 2.4)))
    settings = quick_training("logistic", "boosting", trials=2, parameters={"boosting": {"trees": 60}})
    model, contest = train_model(rows, settings)
    assert model.description == "gradient boosting"
    assert [trial.stage for trial in contest.trials] == ["screening"] * 2 + ["tuning"] * 2
    assert {trial.parameters["trees"] for trial in contest.trials[1:]} == {60}
    assert Contest.model_validate_json(contest.model_dump_json()) == contest
    again = fit_model(rows, contest.recipe, settings)
    assert np.array_equal(again.predict(rows.features), model.predict(rows.features))
    assert again.threshold == model.threshold == contest.threshold


def test_trials_run_elsewhere_give_the_same_contest(churn_rows, quick_training, monkeypatch):
    monkeypatch.setattr("churnwatch.training.contest.SCREENING_ROWS", 500)
    monkeypatch.setattr("churnwatch.training.contest.TUNING_ROWS", 1000)

    def elsewhere(trials):
        messages = [pickle.dumps(trial) for trial in trials]
        assert max(map(len, messages)) < 2000
        return [pickle.loads(pickle.dumps(run_trial(churn_rows(), pickle.loads(m)))) for m in messages]

    settings = quick_training("logistic", "forest", "boosting", trials=2)
    _, here = train_model(churn_rows(), settings, ["noise"])
    assert train_model(churn_rows(), settings, ["noise"], elsewhere)[1] == here
    assert {trial.rows for trial in here.trials} == {500, 1000}


def test_a_late_family_that_leads_is_tuned_too(churn_rows, quick_training):
    rows = churn_rows()

    def network_is_best(trials):
        def result(trial):
            if trial.candidate.family == "network":
                return TrialResult(trial, [1.0], sample(rows, trial.sample_rows, 0).churned * 1.0)
            return run_trial(rows, trial)

        return [result(trial) for trial in trials]

    parameters = {"network": {"activations": ["relu", "tanh"], "epochs": 1}}
    settings = quick_training("logistic", "network", trials=3, parameters=parameters)
    _, contest = train_model(rows, settings, run_trials=network_is_best)
    tuned = [trial.family for trial in contest.trials if trial.stage == "tuning"]
    assert tuned == ["logistic", "network", "network"]


@pytest.mark.parametrize(("optional", "kept"), [("age", True), ("noise", False)])
def test_optional_columns_stay_only_if_they_clearly_help(optional, kept, churn_rows, quick_training):
    model, contest = train_model(churn_rows(), quick_training("logistic"), [optional])
    assert contest.macro.kept == (optional in model.features) == kept
    assert contest.macro.gain == pytest.approx(contest.macro.score_with - contest.macro.score_without)


@pytest.mark.parametrize("resampling", ["none", "smote"])
def test_shuffled_labels_score_as_chance(resampling, churn_rows, quick_training):
    rows = churn_rows(5000)
    rows = replace(rows, churned=np.random.default_rng(1).permutation(rows.churned))
    held = rows.take(np.arange(2000, 5000))
    settings = quick_training("logistic", "forest", "boosting", resampling=resampling)
    model, contest = train_model(rows.take(np.arange(2000)), settings)
    metrics = measure(held.churned, model.predict(held.features), held.customer, held.weight, 0.5)
    assert abs(metrics.roc_auc - 0.5) < 0.04
    assert not metrics.beats_chance
    assert max(trial.score for trial in contest.trials) < 0.56


def test_too_few_churners_are_refused_however_many_months_they_have(churn_rows, quick_training):
    rows = churn_rows()
    rows = replace(rows, customer=np.where(rows.churned, rows.customer % np.uint64(7), rows.customer))
    with pytest.raises(Refused, match=r"at least 20 customers who left.*has 7"):
        train_model(rows, quick_training("logistic"))


@pytest.mark.parametrize("resampling", ["none", "smote", "adasyn"])
def test_the_fewest_churners_allowed_are_enough(resampling, churn_rows, quick_training):
    rows = churn_rows(400)
    rows = rows.take((rows.churned == 0) | (rows.churned.cumsum() <= 20))
    model, _ = train_model(rows, quick_training("logistic", "forest", "boosting", resampling=resampling))
    assert model.predict(rows.features).mean() == pytest.approx(rows.churned.mean(), abs=0.025)


@pytest.mark.parametrize("columns", [[], ["flat"]])
def test_a_table_with_nothing_to_learn_from_is_refused(columns, churn_rows, quick_training):
    rows = churn_rows()
    with pytest.raises(Refused, match="No feature column varies"):
        train_model(
            replace(rows, features=rows.features.assign(flat=1.0)[columns]), quick_training("boosting")
        )


def test_the_reason_quotes_the_best_trial_of_its_sample(churn_rows, quick_training, monkeypatch):
    monkeypatch.setattr("churnwatch.training.contest.SCREENING_ROWS", 500)
    _, contest = train_model(churn_rows(), quick_training("logistic", "boosting", trials=2), ["noise"])
    plain = [trial.score for trial in contest.trials if trial.rows == 1500 and trial.stage != "optional"]
    assert "On 1,500 rows" in contest.reason
    assert f"on the folds, {max(plain):.4f}." in contest.reason
    assert f"{contest.macro.score_without:.4f}" in contest.reason
