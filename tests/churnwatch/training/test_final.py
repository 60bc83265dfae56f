from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.models import load_model
from churnwatch.models.folds import fold_of
from churnwatch.training import train_model
from churnwatch.training.final import small_limit


@pytest.mark.parametrize("family", ["logistic", "forest", "boosting"])
@pytest.mark.parametrize(
    "change", [{"resampling": "smote"}, {"resampling": "adasyn"}, {"class_weights": True}]
)
def test_probabilities_average_to_the_base_rate(family, change, churn_rows, quick_training):
    rows = churn_rows(3000)
    model, _ = train_model(rows, quick_training(family, **change))
    assert model.predict(churn_rows(5000, seed=1).features).mean() == pytest.approx(
        rows.churned.mean(), rel=0.08
    )


@pytest.mark.parametrize(("count", "max_rows"), [(3000, 10**6), (40_000, 10**6), (40_000, 4000)])
def test_calibration_honours_weights(count, max_rows, churn_rows, quick_training):
    rows = churn_rows(count)
    rows = replace(rows, weight=np.where(rows.churned, 0.3, 1.0))
    model, _ = train_model(rows, quick_training("logistic", max_rows=max_rows))
    predicted = np.average(model.predict(rows.features), weights=rows.weight)
    assert predicted == pytest.approx(np.average(rows.churned, weights=rows.weight), rel=0.05)


@pytest.mark.parametrize("family", ["logistic", "forest", "network", "boosting"])
def test_fitting_and_choosing_honour_weights(family, churn_rows, quick_training):
    rows = churn_rows(3000)
    stale = np.arange(3000) < 2000
    features = rows.features.assign(age=np.where(stale, 90 - rows.features["age"], rows.features["age"]))
    rows = replace(rows, features=features, weight=np.where(stale, 0.01, 1.0))
    model, contest = train_model(rows, quick_training(family), optional=["noise"])
    assert np.corrcoef(model.predict(features), features["age"])[0, 1] > 0.5
    assert contest.trials[0].score > 0.7


@pytest.mark.parametrize("family", ["boosting", "cart"])
def test_every_customer_is_learned_from_and_judged_by_a_model_that_never_saw_them(
    family, churn_rows, quick_training, tmp_path
):
    rows = churn_rows(600)
    rows = replace(rows, churned=np.random.default_rng(1).permutation(rows.churned))
    rows = rows.take(np.tile(np.arange(600), 4))
    memorising = {"boosting": {"trees": 60, "depth": 8, "learning_rate": 0.5}, "cart": {"pruning": "none"}}
    train_model(rows, quick_training(family, parameters=memorising))[0].save(tmp_path)
    model = load_model(tmp_path)
    assert (len(model.members), len(model.judges)) == (1, 5)
    assert roc_auc(rows.churned, model.predict(rows.features)) > 0.9
    assert roc_auc(rows.churned, model.predict_unseen(rows.features, rows.customer)) < 0.58


def test_boosting_on_a_small_table_goes_live_as_the_mean_of_its_folds(churn_rows, quick_training):
    rows = churn_rows()
    model, _ = train_model(rows, quick_training("boosting"))
    (live,) = model.members
    log_odds = np.mean([judge.log_odds(rows.features) for (judge,) in model.judges], axis=0)
    assert live.log_odds(rows.features) == pytest.approx(log_odds)
    assert np.ptp(log_odds - live.contributions(rows.features).sum(axis=1)) < 1e-6


def test_a_fold_learns_no_churn_rate_of_a_code_from_its_own_customers(churn_rows, quick_training):
    rows = churn_rows(3000)
    rows = replace(
        rows,
        features=pd.DataFrame({"branch": pd.Categorical((np.arange(3000) // 6).astype(str))}),
        churned=np.random.default_rng(1).permutation(rows.churned),
    )
    model, _ = train_model(rows, quick_training("boosting"))
    for fold, (judge,) in enumerate(model.judges):
        own = rows.take(fold_of(rows.customer, 5) == fold)
        assert roc_auc(own.churned, judge.encoder.transform(own.features)[:, -1]) < 0.6


def test_a_large_table_gets_three_folds_and_one_live_fit(churn_rows, quick_training):
    model, _ = train_model(churn_rows(51_000), quick_training("boosting"))
    assert (len(model.members), len(model.judges)) == (1, 3)


@pytest.mark.parametrize(("columns", "limit"), [(10, 50_000), (100, 25_000), (300, 24_000)])
def test_a_narrow_table_is_small_for_longer(columns, limit, churn_rows):
    rows = churn_rows()
    assert small_limit(replace(rows, features=pd.DataFrame(np.zeros((len(rows), columns))))) == limit


def test_the_reserved_share_is_that_of_each_fold(churn_rows, quick_training):
    model, _ = train_model(churn_rows(), quick_training("logistic"), reserved_share=0.1)
    assert len(model.judges) == 10
