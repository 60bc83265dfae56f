"""Uncertainty by resampling customers, since one customer's months are not independent."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from churnwatch.evaluation.ranking import Floats, Ranking


def bootstrap(
    statistic: Callable[[Floats], ArrayLike], customer: ArrayLike, weight: Floats, draws: int = 400
) -> Floats:
    """`statistic(weights)` for each draw: a row's weight times how often its customer came up."""
    customers, owner = np.unique(np.asarray(customer), return_inverse=True)
    random, count = np.random.default_rng(0), len(customers)
    times_drawn = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(draws))
    return np.array([statistic(weight * times[owner]) for times in times_drawn], float)


def interval(draws: Floats, level: float = 0.95) -> tuple[float, float]:
    """The percentile interval of the draws that are defined; NaN if none is."""
    defined = draws[np.isfinite(draws)]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def auc_gain(
    churned: ArrayLike, new: Floats, old: Floats, customer: ArrayLike, weight: Floats, draws: int = 400
) -> tuple[float, Floats]:
    """The ROC AUC of the `new` scores less that of the `old` on the same rows, and its paired draws."""
    after, before = Ranking(churned, new), Ranking(churned, old)

    def gain(weight: Floats) -> float:
        return after.roc_auc(weight) - before.roc_auc(weight)

    return gain(weight), bootstrap(gain, customer, weight, draws)
