"""CHAID (Kass, 1980): merge a column's bins while they look alike, then split on the most significant.

The CHAID package is not used, since it leaves out the Bonferroni correction, and so splits on noise.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import Any, Self

import numpy as np
from scipy.special import chdtrc, chdtri, stirling2

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.bins import Bins, bin_columns, chi_square, count_classes
from churnwatch.models.estimators.classifier import Classifier, as_arrays
from churnwatch.models.scorers.branches import BranchScorer, Description, Split


@dataclass(frozen=True)
class Grouping:
    split: Split
    p_value: float
    statistic: float


@dataclass(eq=False, repr=False)
class ChaidClassifier(Classifier):
    alpha: float
    depth: int
    min_leaf: int
    bins: int

    def fit(
        self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None, codes: Sequence[int] = ()
    ) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        bins, places = bin_columns(matrix, weight, codes, self.bins)

        def grow(node: tuple[Integers, int]) -> Description:
            rows, depth = node
            labels, weights = churned[rows], weight[rows]
            counts = np.bincount(labels, weights, 2).astype(float)
            if depth == self.depth or not counts.all() or counts.sum() < 2 * self.min_leaf:
                return counts, None, []
            groupings = [
                self._group(column, each, count_classes(places[column][rows], labels, weights, each.size))
                for column, each in enumerate(bins)
            ]
            significant = [each for each in groupings if each and each.p_value <= self.alpha]
            if not significant:
                return counts, None, []
            # On large tables many p-values round to 0.
            split = min(significant, key=lambda each: (each.p_value, -each.statistic)).split
            taken = split.branch(matrix[rows, split.column])
            return counts, split, [(rows[taken == branch], depth + 1) for branch in np.unique(taken)]

        self.scorer_ = BranchScorer.of((np.flatnonzero(weight), 0), grow)
        return self

    def _group(self, column: int, bins: Bins, counts: Floats) -> Grouping | None:
        groups = self._merge(counts, ordered=bins.cuts is not None)
        if len(groups) < 2:
            return None
        merged, seen = np.array([counts[group].sum(axis=0) for group in groups]), sum(map(len, groups))
        if bins.cuts is None:
            # A value that never reached this node follows the crowd.
            routes = np.full(bins.size, merged.sum(axis=1).argmax())
            for branch, group in enumerate(groups):
                routes[group] = branch
            split, ways = (
                Split(column=column, routes=routes.tolist()),
                stirling2(seen, len(groups), exact=True),
            )
        else:
            split = Split(column=column, cuts=[bins.cuts[max(group)] for group in groups[:-1]])
            ways = comb(seen - 1, len(groups) - 1)
        statistic = float(chi_square(merged))
        return Grouping(split, float(ways) * chdtrc(len(groups) - 1, statistic), statistic)

    def _merge(self, counts: Floats, ordered: bool) -> list[list[int]]:
        """Joins the most alike pair until all differ and none is too small. Amounts join only neighbours."""
        groups = [[int(place)] for place in np.flatnonzero(counts.sum(axis=1))]
        counts, critical = counts[counts.sum(axis=1) > 0], chdtri(1, self.alpha)
        while (size := len(groups)) > 1:
            pairs = np.argwhere(np.eye(size, k=1) if ordered else ~np.tri(size, dtype=bool))
            difference = chi_square(counts[pairs])
            if difference.min() >= critical:
                small = (counts.sum(axis=1) < self.min_leaf)[pairs].any(axis=1)
                if not small.any():
                    break
                difference[~small] = np.inf
            first, second = pairs[difference.argmin()]
            groups[first] += groups.pop(second)
            counts[first] += counts[second]
            counts = np.delete(counts, second, axis=0)
        return groups
