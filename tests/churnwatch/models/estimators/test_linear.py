import numpy as np
import pytest

from churnwatch.models.families import Linear


def test_its_scores_are_those_of_least_squares():
    random = np.random.default_rng(0)
    matrix = random.exponential(size=(500, 3)).astype("f4")
    churned = (matrix @ [1, 2, 0] + random.normal(size=500) > 4) * 1
    design = np.column_stack([matrix, np.ones(500)])
    scores = Linear().estimator(0, 1).fit(matrix, churned).scorer_.log_odds(matrix)
    assert np.corrcoef(scores, design @ np.linalg.lstsq(design, churned)[0])[0, 1] == pytest.approx(
        1, abs=1e-9
    )
