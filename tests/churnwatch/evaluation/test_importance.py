import pytest

from churnwatch.evaluation.importance import feature_importance
from churnwatch.training import train_model


def test_shares_follow_the_true_drivers_and_sum_to_one(churn_rows, quick_training):
    model, _ = train_model(churn_rows(), quick_training("logistic"))
    shares = feature_importance(model, churn_rows(seed=1))
    assert list(shares) == ["age", "region", "noise"]
    assert sum(shares.values()) == pytest.approx(1)
