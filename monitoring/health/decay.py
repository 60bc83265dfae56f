"""Decay: scores that are measurably worse than their model promised."""

from collections.abc import Iterable
from math import hypot

from churnwatch.evaluation.metrics import Metrics
from churnwatch.settings.operation import RetrainingSettings
from churnwatch.store.challenges import Attempt
from monitoring.records.observations import Measurement

RATE_TOLERANCE = 0.2  # of the predicted churn


def unanswered_decay(measurements: Iterable[Measurement], tried: Iterable[Attempt]) -> Measurement | None:
    """The newest measurement, if it shows decay that no training has had the labels to mend."""
    newest = max((m for m in measurements if m.metrics), key=lambda m: m.as_of, default=None)
    answered = newest and any(newest.as_of in attempt.labelled for attempt in tried)
    return newest if newest and newest.decay and not answered else None


def find_decay(measured: Metrics | None, promised: Metrics, settings: RetrainingSettings) -> str | None:
    """A change that is large, and beyond the chance of both figures."""
    if measured is None or measured.roc_auc is None or promised.roc_auc is None:
        return None
    chance = hypot(
        *((m.intervals["roc_auc"].high - m.intervals["roc_auc"].low) / 2 for m in (measured, promised))
    )
    if promised.roc_auc - measured.roc_auc > max(settings.min_auc_drop, chance):
        return f"ROC AUC fell from {promised.roc_auc:.3f} to {measured.roc_auc:.3f}"
    expected, observed = measured.mean_prediction, measured.base_rate
    if abs(observed - expected) > expected * max(RATE_TOLERANCE, 4 / measured.churners**0.5):
        return f"{observed:.1%} of customers left, where {expected:.1%} were expected to"
    return None
