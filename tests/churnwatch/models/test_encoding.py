import numpy as np
import pandas as pd

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.models.encoding import FLAGS_BESIDE_RATES, MAX_DEVIATIONS, Encoder


def fit(frame, churned=None, scaled=False):
    churned = np.arange(len(frame)) % 2 if churned is None else churned
    return Encoder.fit(frame, churned, np.ones(len(frame)), scaled)


def test_nulls_and_infinities_become_the_training_median_and_a_flag():
    encoder = fit(pd.DataFrame({"balance": [1, 2, 9, np.nan]}))
    matrix = encoder.transform(pd.DataFrame({"balance": [np.nan, -np.inf, 7]}))
    assert matrix.tolist() == [[2, 1], [2, 1], [7, 0]]


def test_one_wild_value_does_not_flatten_the_rest():
    frame = pd.DataFrame({"ratio": [*np.linspace(0, 1, 999), 1e200]})
    matrix = fit(frame, scaled=True).transform(frame)
    assert 0.9 < matrix[:-1].std() < 1.1
    assert matrix[-1, 0] == MAX_DEVIATIONS


def test_categories_are_matched_by_label_and_rare_ones_are_not_stored():
    encoder = fit(pd.DataFrame({"plan": pd.Categorical(["b"] * 7 + ["a"] * 6 + [None] * 5 + ["rare"])}))
    later = pd.DataFrame({"plan": pd.Categorical(["a", "new", None, "b"], categories=["new", "b", "a"])})
    assert encoder.transform(later).tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 1], [1, 0, 0]]
    assert "rare" not in encoder.model_dump_json()


def test_thousands_of_codes_keep_their_signal_and_do_not_leak_the_label():
    random = np.random.default_rng(0)
    code = random.integers(2000, size=20_000)
    frame = pd.DataFrame({"branch": pd.Categorical(code.astype(str))})

    def training_auc(risk):
        churned = (random.random(len(code)) < risk).astype(int)
        matrix = fit(frame, churned).transform_training(
            frame, churned, np.ones(20_000), np.arange(20_000) % 5
        )
        assert matrix.shape[1] == FLAGS_BESIDE_RATES + 1
        return roc_auc(churned, matrix[:, -1])

    assert training_auc(np.where(code % 2, 0.5, 0.05)) > 0.7
    assert abs(training_auc(0.2) - 0.5) < 0.02
