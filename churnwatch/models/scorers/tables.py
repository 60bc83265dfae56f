"""A Bayesian network in which each column depends on churn and on at most one other column."""

from typing import ClassVar

import numpy as np
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.bins import Bins
from churnwatch.models.scorers.scorer import JsonScorer, sum_spans


class Dependence(BaseModel):
    bins: Bins
    # The share of the training weight in each bin.
    shares: list[float]
    # The root is its own parent, and its rows of evidence are all alike.
    parent: int
    # By the parent's bin and then its own: the log of how much likelier that is for a churner.
    evidence: list[list[float]]


class TableScorer(JsonScorer):
    kind: ClassVar[str] = "tables"

    prior: float
    # One for each of the matrix's columns.
    tables: list[Dependence]

    def log_odds(self, matrix: Matrix) -> Floats:
        places, total = self._locate(matrix), np.full(len(matrix), self.prior)
        for table, own in zip(self.tables, places, strict=True):
            total += np.array(table.evidence)[places[table.parent], own]
        return total

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        """Each table's evidence is shared between its two columns by their Shapley values."""
        places, owed = self._locate(matrix), np.zeros(matrix.shape)
        for column, table in enumerate(self.tables):
            own, parents, evidence = places[column], places[table.parent], np.array(table.evidence)
            by_own = np.array(self.tables[table.parent].shares) @ evidence
            by_parent = evidence @ np.array(table.shares)
            joint = evidence[parents, own] - by_own @ np.array(table.shares)
            lead = by_own[own] - by_parent[parents]
            owed[:, column] += (joint + lead) / 2
            owed[:, table.parent] += (joint - lead) / 2
        return sum_spans(owed, spans)

    def _locate(self, matrix: Matrix) -> list[Integers]:
        return [table.bins.locate(values) for table, values in zip(self.tables, matrix.T, strict=True)]
