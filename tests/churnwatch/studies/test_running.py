from dataclasses import replace

import numpy as np
import pytest

from churnwatch.settings.training import TrainingSettings
from churnwatch.studies import running
from churnwatch.studies.running import CHOSEN, DEFAULT, NOBODY, fit_variant, judge, run_study, split_customers
from churnwatch.studies.study import Study, Variant

PLAIN = Variant("sampling", "none", "logistic")
SMOTE = Variant("sampling", "SMOTE", "logistic", training=TrainingSettings(resampling="smote"))
STUDY = Study("test", "A paper", "", [PLAIN, SMOTE], ["recall"], test_share=0.15, validation_share=0.15)


@pytest.fixture(autouse=True)
def quick_default(monkeypatch, quick_training):
    monkeypatch.setattr(running, "TrainingSettings", lambda seed: quick_training("logistic", seed=seed))


def test_a_customers_months_stay_on_one_side(churn_rows):
    rows = churn_rows(1000).take(np.tile(np.arange(1000), 3))
    split = split_customers(STUDY, rows, 0)
    parts = [set(part.customer) for part in (split.train, split.validation, split.test)]
    assert [len(part) for part in parts] == [700, 150, 150]
    assert len(set.union(*parts)) == 1000
    assert set(split_customers(STUDY, rows, 1).test.customer) != parts[2]


def test_a_papers_variant_is_not_calibrated_unless_its_threshold_is_tuned(churn_rows):
    rows = churn_rows()
    raw, tuned = (fit_variant(replace(SMOTE, tuned_threshold=tune), rows, 0) for tune in (False, True))
    assert raw.threshold == pytest.approx(0.5)
    assert raw.predict(rows.features).mean() > 1.5 * rows.churned.mean()
    assert tuned.predict(rows.features).mean() == pytest.approx(rows.churned.mean(), abs=0.02)


def test_a_grid_takes_the_best_on_the_folds(churn_rows):
    rows, grid = churn_rows(), [{"penalty": "l1", "strength": 1e6}, {"penalty": "l2"}]
    model = fit_variant(replace(PLAIN, grid=grid), rows, 0)
    assert model.predict(rows.features) == pytest.approx(fit_variant(PLAIN, rows, 0).predict(rows.features))


def test_the_omission_rate_is_the_weighted_share_of_the_unflagged_who_left(churn_rows):
    rows = replace(churn_rows(4), churned=np.array([1, 1, 0, 0]), weight=np.array([1.0, 2, 6, 1]))
    figures = judge(rows, np.array([0.9, 0.1, 0.1, 0.9]), 0.5)
    assert figures["false_omission_rate"] == pytest.approx(0.25)
    assert figures["negative_predictive_value"] == pytest.approx(0.75)
    assert "false_omission_rate" not in judge(rows, np.ones(4), 0.5)


def test_references_choice_and_variants_that_cannot_run(churn_rows):
    rows = churn_rows()
    skipped = Variant("macro", "without", "logistic", without="macro:")
    failing = Variant("columns", "none", "logistic", without="x ")
    rows = replace(rows, features=rows.features.add_prefix("x "))
    study = replace(STUDY, variants=[PLAIN, SMOTE, skipped, failing], chosen_by="recall")
    runs = run_study(study, rows, ["x age"], 2, lambda message: None)
    assert runs.figures[NOBODY][0]["accuracy"] == pytest.approx(
        1 - split_customers(study, rows, 0).test.churned.mean()
    )
    assert runs.figures[CHOSEN] == runs.figures[SMOTE.key]
    assert runs.figures[DEFAULT][0]["roc_auc"] < runs.figures[PLAIN.key][0]["roc_auc"] - 0.1
    assert skipped.key not in runs.figures
    assert list(runs.failures) == [failing.key]
