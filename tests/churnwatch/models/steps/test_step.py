from dataclasses import replace

import numpy as np

from churnwatch.models import load_model
from churnwatch.models.steps import STEPS, Step
from churnwatch.training import train_model


class Merge(Step):
    @classmethod
    def fit(cls, frame, churned, weight, seed, customer):
        return cls()

    def transform(self, frame):
        return frame[["region"]].assign(merged=frame["age"] + frame["noise"].fillna(0))

    def sources(self):
        return {"merged": ["age", "noise"]}


def test_decorrelate_drops_the_later_of_two_copies_after_loading_too(churn_rows, quick_training, tmp_path):
    rows = churn_rows()
    rows = replace(rows, features=rows.features.assign(months=rows.features["age"] * 12))
    train_model(rows, quick_training("logistic", steps=["decorrelate"]))[0].save(tmp_path)
    sizes = load_model(tmp_path).explain(rows.features).abs().mean()
    assert sizes["months"] == 0 < sizes["age"]


def test_an_added_column_is_explained_by_its_sources(churn_rows, quick_training, monkeypatch):
    monkeypatch.setitem(STEPS, "merge", Merge)
    model, _ = train_model(churn_rows(), quick_training("logistic", steps=["merge"]))
    reasons = model.explain(churn_rows().features)
    assert np.array_equal(reasons["age"], reasons["noise"])
    assert reasons["age"].std() > 0.3
