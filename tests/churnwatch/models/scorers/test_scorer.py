import numpy as np
import pytest

from churnwatch.models.scorers.linear import LinearScorer
from churnwatch.models.scorers.scorer import Scorer


def test_sampled_shapley_values_are_exact_for_a_line():
    line = LinearScorer(coefficients=[1, -2, 3, 0], intercept=5)
    matrix = np.random.default_rng(0).normal(size=(20, 4)).astype(np.float32)
    question = matrix, matrix.mean(axis=0), [slice(0, 1), slice(1, 3), slice(3, 4)]
    assert Scorer.contributions(line, *question) == pytest.approx(line.contributions(*question))
