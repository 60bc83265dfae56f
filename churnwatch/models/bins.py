"""Amounts as a few ordered bins, for the methods that count."""

from collections.abc import Collection
from typing import Self

import numpy as np
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.encoding import OTHER_CODE


class Bins(BaseModel):
    # Each bin's highest value, but for the last. None for a category's codes, which are bins already.
    cuts: list[float] | None

    @classmethod
    def fit(cls, values: Matrix, weight: Floats, most: int) -> Self:
        """Bins of about equal weight, or one for each value if there are few."""
        tops: np.ndarray = np.unique(values)
        if len(tops) > most:
            tops = np.quantile(values, np.arange(1, most) / most, weights=weight, method="inverted_cdf")
            # A value that fills several bins, such as a full limit, would swallow all just below it.
            tops = np.unique(
                [*tops, values[values < values.max()].max()] if tops[-1] == values.max() else tops
            )
        return cls(cuts=tops[tops < values.max()].tolist())

    @property
    def size(self) -> int:
        return OTHER_CODE + 1 if self.cuts is None else len(self.cuts) + 1

    def locate(self, values: Matrix) -> Integers:
        return values.astype(np.intp) if self.cuts is None else np.searchsorted(self.cuts, values)


def bin_columns(
    matrix: Matrix, weight: Floats, codes: Collection[int], most: int
) -> tuple[list[Bins], list[Integers]]:
    """Each column's bins, and the bin of each of its rows."""
    bins = [
        Bins(cuts=None) if column in codes else Bins.fit(values, weight, most)
        for column, values in enumerate(matrix.T)
    ]
    return bins, [each.locate(values) for each, values in zip(bins, matrix.T, strict=True)]


def count_classes(places: Integers, churned: Integers, weight: Floats, size: int = 0) -> Floats:
    """The weight of stayers and of churners in each bin."""
    size = size or int(places.max()) + 1
    return np.bincount(2 * places + churned, weight, 2 * size).reshape(size, 2).astype(float)


def chi_square(counts: Floats) -> Floats:
    """Pearson's statistic for tables of bins by classes, which are the last two axes."""
    expected = counts.sum(-1, keepdims=True) * counts.sum(-2, keepdims=True)
    expected = expected / counts.sum((-1, -2), keepdims=True)
    return np.asarray(((counts - expected) ** 2 / np.where(expected > 0, expected, 1)).sum((-1, -2)))
