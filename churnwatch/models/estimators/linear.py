"""Least squares on the label as 0 or 1."""

from typing import Any, Self

import numpy as np
from sklearn.linear_model import LinearRegression

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.estimators.classifier import Classifier, as_arrays
from churnwatch.models.scorers.linear import LinearScorer


class LeastSquaresClassifier(Classifier):
    def fit(self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        line = LinearRegression().fit(matrix.astype(float), churned, weight)
        # The line leaves 0 to 1, so it becomes log-odds by their tangent at the churn rate.
        rate = np.average(churned, weights=weight)
        slope = 1 / (rate * (1 - rate))
        self.scorer_ = LinearScorer(
            coefficients=(slope * line.coef_).tolist(),
            intercept=np.log(rate / (1 - rate)) + slope * (line.intercept_ - rate),
        )
        return self
