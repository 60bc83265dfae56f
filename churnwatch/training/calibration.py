"""From a model's scores on rows that it never saw to probabilities and a threshold."""

import numpy as np

from churnwatch.evaluation.ranking import Ranking
from churnwatch.models.arrays import Floats, Integers, sigmoid
from churnwatch.models.model import Calibration

# Scores that are no use get nearly flat probabilities, but their order is never reversed.
MIN_SLOPE = 0.01


def calibrate(log_odds: Floats, churned: Integers, weight: Floats) -> Calibration:
    """Platt scaling. It keeps the order of the scores, and makes them average to the churn rate."""
    from scipy.optimize import minimize

    weight = weight / weight.sum()
    # Platt's soft targets keep the slope finite when the classes are fully apart.
    churners = int(churned.sum())
    target = np.where(churned == 1, (churners + 1) / (churners + 2), 1 / (len(churned) - churners + 2))

    def loss(line: Floats) -> tuple[float, list[float]]:
        fitted = line[0] * log_odds + line[1]
        error = weight * (sigmoid(fitted) - target)
        value = (weight * (np.logaddexp(0, fitted) - target * fitted)).sum()
        return value, [(error * log_odds).sum(), error.sum()]

    bounds = [(MIN_SLOPE, None), (None, None)]
    slope, intercept = minimize(loss, [1.0, 0.0], jac=True, bounds=bounds, tol=1e-10).x
    return Calibration(slope=slope, intercept=intercept)


def best_threshold(probability: Floats, churned: Integers, weight: Floats) -> float:
    """The threshold with the highest F1, halfway to the next lower probability."""
    ranking = Ranking(churned, probability)
    churners, stayers = ranking.tally(weight)
    best = np.argmax(churners.cumsum() / ((churners + stayers).cumsum() + churners.sum()))
    return float(ranking.scores[best : best + 2].mean())
