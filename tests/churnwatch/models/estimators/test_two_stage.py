import numpy as np
from sklearn.metrics import log_loss

from churnwatch.models.arrays import sigmoid
from churnwatch.models.families import Cart, Logistic, TwoStage


def test_it_beats_each_stage_alone_on_a_slope_with_a_bump():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(6000, 6))
    churned = random.random(6000) < sigmoid(
        4 * (abs(matrix[:, 0]) < 0.6) + 0.7 * matrix[:, 1:].sum(axis=1) - 2
    )
    both, *alone = (
        log_loss(
            churned[3000:],
            family.estimator(0, 1).fit(matrix[:3000], churned[:3000]).predict_proba(matrix[3000:]),
        )
        for family in (TwoStage(), Cart(pruning="pre"), Logistic())
    )
    assert both < min(alone) - 0.03


def test_a_tree_that_only_memorises_is_not_trusted():
    random = np.random.default_rng(0)
    model = (
        TwoStage(depth=50, min_leaf=1)
        .estimator(0, 1)
        .fit(random.normal(size=(1000, 3)), random.random(1000) < 0.3)
    )
    assert abs(model.scorer_.trust) < 0.1
