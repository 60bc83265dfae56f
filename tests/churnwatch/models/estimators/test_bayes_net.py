import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB

from churnwatch.models.families.bayes_net import BayesNet


def test_it_learns_a_dependence_that_naive_bayes_cannot_see():
    matrix = np.random.default_rng(0).integers(2, size=(2000, 4))
    churned = matrix[:, 1] ^ matrix[:, 3]
    network = BayesNet().estimator(0, 1).fit(matrix, churned)
    assert network.score(matrix, churned) == 1
    assert BernoulliNB().fit(matrix, churned).score(matrix, churned) < 0.6
    spans = [slice(column, column + 1) for column in range(4)]
    sizes = np.abs(network.scorer_.contributions(matrix.astype("f4"), None, spans)).mean(axis=0)
    assert sizes[1] == pytest.approx(sizes[3], rel=0.05)
    assert sizes[1] > 10 * sizes[[0, 2]].max()


def test_a_copied_column_is_not_counted_twice_and_an_unseen_code_is_no_evidence():
    codes = np.repeat([0, 1], 1000)
    churned = np.arange(2000) % 10 < np.where(codes, 6, 2)
    network = BayesNet().estimator(0, 1).fit(np.column_stack([codes, codes]), churned, codes=[0, 1])
    assert network.predict_proba([[0, 0], [1, 1], [24, 24]])[:, 1] == pytest.approx([0.2, 0.6, 0.4], abs=0.01)
