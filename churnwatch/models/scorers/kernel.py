"""A weighted sum of a row's Gaussian likeness to some landmarks."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.scorers.scorer import JsonScorer

# Small enough for a block's likenesses to stay in the processor's cache.
BLOCK_ROWS = 512


class KernelScorer(JsonScorer):
    kind: ClassVar[str] = "kernel"

    gamma: float
    landmarks: list[list[float]]
    coefficients: list[float]
    intercept: float

    @cached_property
    def points(self) -> Floats:
        return np.array(self.landmarks)

    def log_odds(self, matrix: Matrix) -> Floats:
        total, coefficients = np.empty(len(matrix)), np.array(self.coefficients)
        lengths = (self.points**2).sum(axis=1)
        for start in range(0, len(matrix), BLOCK_ROWS):
            rows = matrix[start : start + BLOCK_ROWS].astype(float)
            distances = (rows**2).sum(axis=1, keepdims=True) + lengths - 2 * rows @ self.points.T
            total[start : start + BLOCK_ROWS] = np.exp(-self.gamma * distances) @ coefficients
        return total + self.intercept
