import numpy as np
import pytest

from churnwatch.models.arrays import logit
from churnwatch.models.families.forest import Forest


def test_the_table_of_nodes_scores_as_scikit_learn_does():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(900, 5)).astype(np.float32)
    forest = Forest(trees=5)
    fitted = forest.estimator(0, 1).fit(matrix[:600], matrix[:600, 2] > random.normal(size=600))
    assert forest.freeze(fitted).log_odds(matrix) == pytest.approx(logit(fitted.predict_proba(matrix)[:, 1]))
