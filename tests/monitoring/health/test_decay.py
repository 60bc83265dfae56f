import pytest

from churnwatch.evaluation.metrics import Interval, Metrics
from churnwatch.settings.operation import RetrainingSettings
from monitoring.health.decay import find_decay


def build_metrics(roc_auc=0.8, margin=0.005, base_rate=0.1, churners=10_000):
    intervals = {"roc_auc": Interval(low=roc_auc - margin, high=roc_auc + margin)}
    return Metrics.model_construct(
        roc_auc=roc_auc, intervals=intervals, base_rate=base_rate, mean_prediction=0.1, churners=churners
    )


@pytest.mark.parametrize(
    ("measured", "min_auc_drop", "expected"),
    [
        ({"roc_auc": 0.77}, 0.02, "ROC AUC fell from 0.800 to 0.770"),
        ({"roc_auc": 0.77}, 0.04, None),
        ({"roc_auc": 0.77, "margin": 0.04}, 0.02, None),
        ({"base_rate": 0.125}, 0.02, "12.5% of customers left, where 10.0% were expected to"),
        ({"base_rate": 0.075}, 0.02, "7.5% of customers left, where 10.0% were expected to"),
        ({"base_rate": 0.115}, 0.02, None),
        ({"base_rate": 0.125, "churners": 100}, 0.02, None),
    ],
)
def test_find_decay_needs_large_and_significant_change(measured, min_auc_drop, expected):
    settings = RetrainingSettings(min_auc_drop=min_auc_drop)
    assert find_decay(build_metrics(**measured), build_metrics(), settings) == expected
