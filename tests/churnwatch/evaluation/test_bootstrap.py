import numpy as np
import pytest

from churnwatch.evaluation.bootstrap import auc_gain, bootstrap, interval


def test_repeating_each_customers_row_does_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(size=400)
    repeated, customer = np.repeat(values, 12), np.repeat(np.arange(400), 12)
    low, high = interval(bootstrap(lambda w: np.average(repeated, weights=w), customer, np.ones(4800)))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.15)


def test_the_gain_is_paired():
    churned, score = np.arange(200) % 2, np.random.default_rng(0).random(200)
    gain, draws = auc_gain(churned, score * 2, score, np.arange(200), np.ones(200))
    assert gain == 0
    assert interval(draws) == (0, 0)
