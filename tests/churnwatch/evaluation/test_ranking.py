import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from churnwatch.evaluation.ranking import Ranking, roc_auc


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 5), st.floats(0.1, 10)), max_size=40))
def test_areas_match_scikit_learn_with_ties_and_weights(rows):
    from sklearn.metrics import average_precision_score, roc_auc_score

    churned, score, weight = np.array([*rows, (0, 2, 1.0), (1, 3, 1.0)]).T
    ranking = Ranking(churned, score)
    assert ranking.roc_auc(weight) == pytest.approx(roc_auc_score(churned, score, sample_weight=weight))
    expected = average_precision_score(churned, score, sample_weight=weight)
    assert ranking.tally(weight).pr_auc() == pytest.approx(expected)


def test_lift_does_not_depend_on_the_order_of_ties():
    churned = np.arange(100) < 20
    assert Ranking(churned, np.zeros(100)).tally(np.ones(100)).lift() == pytest.approx(1)
    assert Ranking(churned, churned).tally(np.ones(100)).lift() == pytest.approx(5)


def test_one_class_has_no_auc():
    assert np.isnan(roc_auc([1, 1], [0.2, 0.4]))
