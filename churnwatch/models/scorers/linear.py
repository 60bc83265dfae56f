"""A weighted sum of the columns."""

from typing import ClassVar

import numpy as np

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.scorers.scorer import JsonScorer, sum_spans


class LinearScorer(JsonScorer):
    kind: ClassVar[str] = "linear"

    coefficients: list[float]
    intercept: float

    def log_odds(self, matrix: Matrix) -> Floats:
        return np.asarray(matrix @ np.array(self.coefficients) + self.intercept)

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        return sum_spans((matrix.astype(float) - average) * self.coefficients, spans)
