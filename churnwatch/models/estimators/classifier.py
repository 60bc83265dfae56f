"""What the project's own scikit-learn classifiers share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from churnwatch.models.arrays import Floats, Integers, Matrix, sigmoid
from churnwatch.models.scorers.scorer import Scorer

INNER_FOLDS = 5


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Its `fit` leaves a scorer, so what it predicts is what is stored. Labels are 0 and 1."""

    classes_ = np.array([0, 1])
    scorer_: Scorer

    def predict_proba(self, matrix: Matrix) -> Floats:
        probability = sigmoid(self.scorer_.log_odds(np.asarray(matrix, np.float32)))
        return np.column_stack([1 - probability, probability])

    def predict(self, matrix: Matrix) -> Any:
        return self.predict_proba(matrix).argmax(axis=1)


def as_arrays(matrix: Any, churned: Any, weight: Floats | None) -> tuple[Matrix, Integers, Floats]:
    weight = np.ones(len(matrix)) if weight is None else np.asarray(weight, float)
    return np.asarray(matrix, np.float32), np.asarray(churned, np.intp), weight


def held_out(folds: Integers | None, rows: int) -> list[Any]:
    """A mask for each inner fold. Without folds, the rows are dealt out in turn."""
    folds = np.arange(rows) % INNER_FOLDS if folds is None else folds
    return [folds == fold for fold in np.unique(folds)]
