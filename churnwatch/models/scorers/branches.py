"""One decision tree, whose nodes may have many branches and may split on sets of categories."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Integers, Matrix, logit
from churnwatch.models.scorers.scorer import JsonScorer, sum_spans

# A node's risk is pulled towards its parent's as if by this many rows, so a tiny leaf is never certain.
SMOOTHING_ROWS = 1.0


class Split(BaseModel):
    column: int
    # For an amount: the highest value of each branch but the last.
    cuts: list[float] = []
    # For a category: the branch of each code.
    routes: list[int] = []

    def branch(self, values: Matrix) -> Integers:
        if self.routes:
            return np.array(self.routes)[values.astype(np.intp)]
        return np.searchsorted(self.cuts, values)


class Node(BaseModel):
    risk: float
    # Of the training rows that reach it.
    weight: float
    split: Split | None
    children: list[int] = []


# A node as its maker sees it: the weights of its stayers and churners, its split, and its children.
Description = tuple[Sequence[float] | Floats, Split | None, Sequence[Any]]


class BranchScorer(JsonScorer):
    kind: ClassVar[str] = "branches"

    # The root first, and parents before their children.
    nodes: list[Node]

    @classmethod
    def of(cls, root: Any, describe: Callable[[Any], Description]) -> Self:
        nodes: list[Node] = []
        waiting: list[tuple[Any, Node | None]] = [(root, None)]
        while waiting:
            source, parent = waiting.pop()
            (stayers, churners), split, children = describe(source)
            prior = parent.risk if parent else churners / (stayers + churners)
            risk = (churners + SMOOTHING_ROWS * prior) / (stayers + churners + SMOOTHING_ROWS)
            if parent:
                parent.children.append(len(nodes))
            nodes.append(Node(risk=risk, weight=stayers + churners, split=split))
            waiting += [(child, nodes[-1]) for child in reversed(children)]
        return cls(nodes=nodes)

    def log_odds(self, matrix: Matrix) -> Floats:
        risk = np.full(len(matrix), self.nodes[0].risk)
        for _, _, child, rows in self._descend(matrix):
            if not child.split:
                risk[rows] = child.risk
        return logit(risk)

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        """Each split on a row's path is credited with the change in log-odds that it makes."""
        change = np.zeros(matrix.shape)
        for column, parent, child, rows in self._descend(matrix):
            change[rows, column] += np.diff(logit(np.array([parent.risk, child.risk])))
        return sum_spans(change, spans)

    def recount(self, matrix: Matrix, weight: Floats) -> None:
        """Weighs the nodes by these rows, since resampled ones would misstate how many a rule covers."""
        for node in self.nodes:
            node.weight = 0.0
        self.nodes[0].weight = float(weight.sum())
        for _, _, child, rows in self._descend(matrix):
            child.weight = float(weight[rows].sum())

    def _descend(self, matrix: Matrix) -> Iterator[tuple[int, Node, Node, Integers]]:
        """Each branch that is taken: its column, its two ends, and the rows that take it."""
        waiting = [(self.nodes[0], np.arange(len(matrix)))]
        while waiting:
            node, rows = waiting.pop()
            if node.split:
                taken = node.split.branch(matrix[:, node.split.column][rows])
                for branch, child in enumerate(node.children):
                    if len(inside := rows[taken == branch]):
                        yield node.split.column, node, self.nodes[child], inside
                        waiting.append((self.nodes[child], inside))
