import numpy as np
import pytest

from churnwatch.models.arrays import sigmoid
from churnwatch.training.calibration import best_threshold, calibrate


def test_the_true_line_is_recovered():
    random = np.random.default_rng(0)
    score = random.normal(size=50_000)
    found = calibrate(score, (random.random(50_000) < sigmoid(0.5 * score - 2)) * 1, np.ones(50_000))
    assert (found.slope, found.intercept) == pytest.approx((0.5, -2), abs=0.05)


def test_misleading_scores_are_flattened_and_never_reversed():
    score = np.linspace(-1, 1, 1000)
    probability = calibrate(score, (score < -0.6) * 1, np.ones(1000)).probability(score)
    assert (np.diff(probability) > 0).all()
    assert probability == pytest.approx(0.2, abs=0.01)


def test_the_threshold_has_the_best_weighted_f1():
    probability, churned = np.array([0.9, 0.7, 0.5, 0.1]), np.array([1, 0, 1, 0])
    assert best_threshold(probability, churned, np.ones(4)) == pytest.approx(0.3)
    assert best_threshold(probability, churned, np.array([1.0, 9, 1, 1])) == pytest.approx(0.8)
