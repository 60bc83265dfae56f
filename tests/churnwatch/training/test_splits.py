from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from churnwatch.training.splits import assign_folds, row_limit, sample


def test_folds_keep_a_customer_together_and_share_out_the_churners(churn_rows):
    rows = churn_rows(300).take(np.tile(np.arange(300), 4))
    folds = assign_folds(rows, 3, seed=0)
    assert (folds.reshape(4, 300) == folds[:300]).all()
    assert np.ptp(np.bincount(folds[:300], rows.churned[:300])) <= 1


def test_a_sample_keeps_rare_churners_and_the_weighted_rate(churn_rows):
    rows = replace(churn_rows(20_000), churned=(np.arange(20_000) < 60).astype(int))
    drawn = sample(rows, 1000, seed=0)
    assert (len(drawn), drawn.churned.sum()) == (1000, 60)
    assert np.average(drawn.churned, weights=drawn.weight) == pytest.approx(0.003)


def test_rows_without_weight_are_left_out(churn_rows):
    assert len(sample(replace(churn_rows(100), weight=np.arange(100.0) % 2), 1000, seed=0)) == 50


def test_a_wide_table_gets_fewer_rows():
    frame = pd.DataFrame({"number": [1.0] * 9, "category": pd.Categorical(list("abcdefghi"))})
    assert row_limit(frame, most_rows=50_000, most_cells=10**6) == 50_000
    assert row_limit(frame, most_rows=50_000, most_cells=10**5) == 10_000
