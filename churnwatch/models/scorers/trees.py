"""An average of binary decision trees, as one table of nodes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Floats, Integers, Matrix, logit
from churnwatch.models.scorers.scorer import Scorer, sum_spans


class TreeScorer(Scorer):
    kind = "trees"
    suffix = ".parquet"

    def __init__(self, nodes: pd.DataFrame) -> None:
        self.nodes = nodes
        self.column, self.threshold, self.risk = (
            nodes[name].to_numpy() for name in ("column", "threshold", "risk")
        )
        self.children = nodes[["left", "right"]].to_numpy().ravel()
        self.roots = np.flatnonzero(nodes["root"])

    @classmethod
    def of(cls, classifiers: Sequence[Any]) -> Self:
        """From scikit-learn's fitted decision trees. A leaf is made its own child."""
        tables, first = [], 0
        for tree in (classifier.tree_ for classifier in classifiers):
            node, leaf = np.arange(tree.node_count), tree.children_left < 0
            table = {
                "root": node == 0,
                "column": np.where(leaf, 0, tree.feature),
                "threshold": tree.threshold,
                "left": first + np.where(leaf, node, tree.children_left),
                "right": first + np.where(leaf, node, tree.children_right),
                "risk": tree.value[:, 0, 1],
            }
            tables.append(pd.DataFrame(table))
            first += tree.node_count
        return cls(pd.concat(tables, ignore_index=True))

    def log_odds(self, matrix: Matrix) -> Floats:
        total = np.zeros(len(matrix))
        for root in self.roots:
            *_, (_, leaves) = self._descend(matrix, root)
            total += self.risk[leaves]
        return logit(total / len(self.roots))

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        """Each split on a row's paths is credited with the change in risk that it makes."""
        change, rows = np.zeros(matrix.shape), np.arange(len(matrix))
        for root in self.roots:
            for parents, children in self._descend(matrix, root):
                change[rows, self.column[parents]] += self.risk[children] - self.risk[parents]
        change = sum_spans(change, spans) / len(self.roots)
        base, moved = self.risk[self.roots].mean(keepdims=True), np.asarray(change.sum(axis=1))
        moved = np.where(np.abs(moved) < 1e-9, 1e-9, moved)
        return np.asarray(change * ((logit(base + moved) - logit(base)) / moved)[:, np.newaxis])

    def _descend(self, matrix: Matrix, root: np.intp) -> Iterator[tuple[Integers, Integers]]:
        """Every row's step from a node to its child, a level at a time."""
        cells, rows = matrix.ravel(order="F"), np.arange(len(matrix))
        nodes = np.full(len(matrix), root)
        while True:
            right = cells[self.column[nodes] * len(matrix) + rows] > self.threshold[nodes]
            children = self.children[2 * nodes + right]
            yield nodes, children
            if np.array_equal(nodes, children):
                return
            nodes = children

    def save(self, file: Path) -> None:
        self.nodes.to_parquet(file, index=False)

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls(pd.read_parquet(file))
