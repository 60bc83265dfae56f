"""Weighted ranking measures that sort once, so that a bootstrap only has to change the weights."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


class ScoreWeights(NamedTuple):
    """The weight of each class at each score, the highest first. A measure that lacks a class is NaN."""

    churners: Floats
    stayers: Floats

    def roc_auc(self) -> float:
        above = self.churners.cumsum() - self.churners / 2
        return _ratio((self.stayers * above).sum(), self.churners.sum() * self.stayers.sum())

    def pr_auc(self) -> float:
        """Average precision."""
        precision = self.churners.cumsum() / np.maximum((self.churners + self.stayers).cumsum(), 1e-300)
        return _ratio((self.churners * precision).sum(), self.churners.sum())

    def lift(self, share: float = 0.1) -> float:
        """How many times the overall churn rate the riskiest `share` of the rows has."""
        taken = np.r_[0, (self.churners + self.stayers).cumsum()]
        found = np.interp(share * taken[-1], taken, np.r_[0, self.churners.cumsum()])
        return _ratio(found, share * self.churners.sum())


class Ranking:
    """Rows by falling score. Tied rows form one group, so their order never matters."""

    def __init__(self, churned: ArrayLike, score: ArrayLike) -> None:
        falling, group = np.unique(-np.asarray(score, float), return_inverse=True)
        self.scores: Floats = -falling
        self._cell: NDArray[Any] = group + len(falling) * np.asarray(churned, np.intp)

    def tally(self, weight: Floats) -> ScoreWeights:
        cells = np.bincount(self._cell, weight, 2 * len(self.scores)).astype(float, copy=False)
        return ScoreWeights(churners=cells[len(self.scores) :], stayers=cells[: len(self.scores)])

    def roc_auc(self, weight: Floats) -> float:
        return self.tally(weight).roc_auc()


def roc_auc(churned: ArrayLike, score: ArrayLike, weight: Floats | None = None) -> float:
    """
    >>> roc_auc([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8])
    0.875
    """
    return Ranking(churned, score).roc_auc(np.ones(np.shape(score)) if weight is None else weight)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole > 0 else np.nan
