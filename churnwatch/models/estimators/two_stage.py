"""Two models in series: a tree's log-odds join the columns that a logistic regression is fitted on."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from churnwatch.models.arrays import Floats, Integers, Mask, Matrix
from churnwatch.models.estimators.cart import export
from churnwatch.models.estimators.classifier import Classifier, as_arrays, held_out
from churnwatch.models.scorers.branches import BranchScorer
from churnwatch.models.scorers.linear import LinearScorer
from churnwatch.models.scorers.serial import SerialScorer


@dataclass(eq=False, repr=False)
class TwoStageClassifier(Classifier):
    depth: int
    min_leaf: int
    strength: float
    seed: int

    def fit(
        self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None, folds: Integers | None = None
    ) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        tree = DecisionTreeClassifier(
            max_depth=self.depth, min_samples_leaf=self.min_leaf, random_state=self.seed
        )

        def grow(rows: Mask) -> BranchScorer:
            return export(tree.fit(matrix[rows], churned[rows], weight[rows]))

        # On its own training rows the tree looks better than it is, and would be trusted too much.
        unseen = np.empty(len(matrix))
        for held in held_out(folds, len(matrix)):
            unseen[held] = grow(~held).log_odds(matrix[held])
        second = LogisticRegression(C=1 / self.strength, max_iter=1000)
        *coefficients, trust = second.fit(np.column_stack([matrix, unseen]), churned, weight).coef_[0]
        self.scorer_ = SerialScorer(
            first=grow(weight > 0),
            trust=trust,
            second=LinearScorer(coefficients=coefficients, intercept=second.intercept_[0]),
        )
        return self
