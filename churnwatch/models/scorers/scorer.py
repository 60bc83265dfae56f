"""What a fitted model must do, and how one with no method of its own is explained."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Matrix

# Scoring passes spent on one model-agnostic explanation.
PASSES = 256


class Scorer(ABC):
    kind: ClassVar[str]
    suffix: ClassVar[str]

    @abstractmethod
    def log_odds(self, matrix: Matrix) -> Floats: ...

    @abstractmethod
    def save(self, file: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, file: Path) -> Self: ...

    @classmethod
    def mean_of(cls, scorers: Sequence[Self]) -> Self:
        """One scorer with their mean log-odds. Only a family that `gains_by_averaging` needs it."""
        raise NotImplementedError

    def contributions(self, matrix: Matrix, average: Matrix, spans: list[slice]) -> Floats:
        """Log-odds owed to each span of the matrix's columns, for each row.

        These are sampled Shapley values: walk from the `average` row to the real one, a span at a time,
        in fixed random orders and their reverses. They add up to the row's distance from the average.
        """
        random = np.random.default_rng(0)
        orders = [random.permutation(len(spans)) for _ in range(max(1, PASSES // (2 * len(spans))))]
        orders += [order[::-1] for order in orders]
        total = np.zeros((len(matrix), len(spans)))
        start = self.log_odds(average[np.newaxis])
        for order in orders:
            walker, before = np.tile(average, (len(matrix), 1)), start
            for position in order:
                walker[:, spans[position]] = matrix[:, spans[position]]
                after = self.log_odds(walker)
                total[:, position] += after - before
                before = after
        return total / len(orders)


class JsonScorer(BaseModel, Scorer):
    """A scorer that is nothing but its fields."""

    suffix: ClassVar[str] = ".json"

    def save(self, file: Path) -> None:
        file.write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls.model_validate_json(file.read_bytes())


def sum_spans(by_column: Floats, spans: list[slice]) -> Floats:
    return np.add.reduceat(by_column, [span.start for span in spans], axis=1)
