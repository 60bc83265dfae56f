"""CART: a binary tree, grown in full, stopped early, or cut back by cost and complexity."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.estimators.classifier import Classifier, as_arrays, held_out
from churnwatch.models.scorers.branches import BranchScorer, Description, Split

# The prices of a leaf, in impurity, that post-pruning tries: the highest first, so that it wins a tie.
PRICES = np.geomspace(0.1, 1e-6, 60)


@dataclass(eq=False, repr=False)
class CartClassifier(Classifier):
    criterion: str
    pruning: str
    depth: int
    min_leaf: int
    seed: int

    def fit(
        self, matrix: Matrix, churned: Any, sample_weight: Floats | None = None, folds: Integers | None = None
    ) -> Self:
        matrix, churned, weight = as_arrays(matrix, churned, sample_weight)
        tree = DecisionTreeClassifier(criterion=self.criterion, random_state=self.seed)
        if self.pruning == "pre":
            tree.set_params(max_depth=self.depth, min_samples_leaf=self.min_leaf)
        if self.pruning == "post":
            errors = np.zeros(len(PRICES))
            for held in held_out(folds, len(matrix)):
                tree.fit(matrix[~held], churned[~held], weight[~held])
                errors += pruned_errors(tree, matrix[held], churned[held], weight[held])
            tree.set_params(ccp_alpha=PRICES[errors.argmin()])
        self.scorer_ = export(tree.fit(matrix, churned, weight))
        return self


def pruned_errors(fitted: Any, matrix: Matrix, churned: Integers, weight: Floats) -> Floats:
    """The squared error on these rows of the best subtree at each price, in one pass up from the leaves."""
    tree, paths, risk = fitted.tree_, fitted.decision_path(matrix).T, _risks(fitted)
    own_error = paths @ (weight * churned) * (1 - risk) ** 2 + paths @ (weight * (1 - churned)) * risk**2
    impurity = tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    left, right = tree.children_left, tree.children_right
    best: dict[int, Floats] = {}
    for node in reversed(range(tree.node_count)):
        cost_and_error = np.array([impurity[node] + PRICES, np.full(len(PRICES), own_error[node])])
        if left[node] >= 0:
            kept = best.pop(left[node]) + best.pop(right[node])
            cost_and_error = np.where(kept[0] < cost_and_error[0], kept, cost_and_error)
        best[node] = cost_and_error
    return np.asarray(best[0][1])


def export(fitted: Any) -> BranchScorer:
    tree, risk = fitted.tree_, _risks(fitted)
    counts = np.column_stack([1 - risk, risk]) * tree.weighted_n_node_samples[:, np.newaxis]

    def describe(node: int) -> Description:
        if tree.children_left[node] < 0:
            return counts[node], None, []
        split = Split(column=int(tree.feature[node]), cuts=[tree.threshold[node]])
        return counts[node], split, [tree.children_left[node], tree.children_right[node]]

    return BranchScorer.of(0, describe)


def _risks(fitted: Any) -> Floats:
    return np.asarray(fitted.tree_.value[:, 0] @ fitted.classes_)
