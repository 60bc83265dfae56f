import numpy as np
from sklearn.ensemble import RandomForestClassifier

from churnwatch.models.families import Forest, Logistic


def test_l1_drops_useless_columns_and_l2_only_shrinks_them():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(500, 6))
    churned = matrix[:, 0] + random.normal(size=500) > 0
    fitted = [
        Logistic(penalty=name, strength=40).estimator(0, 1).fit(matrix, churned) for name in ("l1", "l2")
    ]
    assert [np.count_nonzero(model.coef_) for model in fitted] == [1, 6]


def test_the_forest_can_be_scikit_learns_plain_one():
    ours = Forest(trees=100, depth=None, min_leaf=1).estimator(0, 1)
    assert ours.get_params() == RandomForestClassifier(random_state=0, n_jobs=1).get_params()
