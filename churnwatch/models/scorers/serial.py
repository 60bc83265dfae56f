"""A tree whose log-odds are one more input to a weighted sum of the columns."""

from typing import ClassVar

from churnwatch.models.arrays import Floats, Matrix
from churnwatch.models.scorers.branches import BranchScorer
from churnwatch.models.scorers.linear import LinearScorer
from churnwatch.models.scorers.scorer import JsonScorer


class SerialScorer(JsonScorer):
    kind: ClassVar[str] = "serial"

    first: BranchScorer
    # The second stage's coefficient for the first's log-odds.
    trust: float
    second: LinearScorer

    def log_odds(self, matrix: Matrix) -> Floats:
        return self.trust * self.first.log_odds(matrix) + self.second.log_odds(matrix)

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        first = self.first.contributions(matrix, average, spans)
        return self.trust * first + self.second.contributions(matrix, average, spans)
