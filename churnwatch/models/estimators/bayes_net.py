"""A tree-augmented Bayesian network (Friedman, Geiger and Goldszmidt, 1997)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import rel_entr

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.bins import bin_columns, count_classes
from churnwatch.models.estimators.classifier import Classifier, as_arrays
from churnwatch.models.scorers.tables import Dependence, TableScorer


@dataclass(eq=False, repr=False)
class BayesNetClassifier(Classifier):
    bins: int
    smoothing: float

    def fit(
        self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None, codes: Sequence[int] = ()
    ) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        bins, places = bin_columns(matrix, weight, codes, self.bins)

        def joint(parent: int, column: int) -> Floats:
            """Weights by the parent's bin, the column's bin and the class."""
            rows, size = bins[parent].size, bins[column].size
            cells = places[parent] * size + places[column]
            return count_classes(cells, churned, weight, rows * size).reshape(rows, size, 2)

        information = np.zeros((len(bins), len(bins)))
        for pair in combinations(range(len(bins)), 2):
            information[pair] = _information_given_class(joint(*pair))
        tables = []
        for column, parent in enumerate(_parents(information)):
            counts = joint(parent, column)
            shares = counts.sum(axis=(0, 2)) / weight.sum()
            # Thin cells lean on the column alone, and that on both classes together.
            alone = self._chances(counts.sum(axis=0), shares[:, np.newaxis])
            chances = self._chances(counts * (parent != column), alone)
            # A bin that training never saw is no evidence.
            chances[:, shares == 0] = 1
            evidence = np.log(chances[..., 1] / chances[..., 0]).tolist()
            tables.append(
                Dependence(bins=bins[column], shares=shares.tolist(), parent=parent, evidence=evidence)
            )
        self.scorer_ = TableScorer(prior=np.log(weight @ churned / (weight @ (1 - churned))), tables=tables)
        return self

    def _chances(self, counts: Floats, prior: Floats) -> Floats:
        smoothed = counts + self.smoothing * prior
        return np.asarray(smoothed / smoothed.sum(axis=-2, keepdims=True))


def _information_given_class(counts: Floats) -> float:
    independent = counts.sum(axis=0) * counts.sum(axis=1, keepdims=True) / counts.sum(axis=(0, 1))
    return float(rel_entr(counts, independent).sum() / counts.sum())


def _parents(information: Floats) -> list[int]:
    """The spanning tree that holds the most information, with the first column as its root."""
    tree = minimum_spanning_tree(np.triu(information.max() + 1 - information, 1))
    parents: Integers = breadth_first_order(tree, 0, directed=False)[1]
    return [0, *parents[1:].tolist()]
