"""Dropping numbers that repeat others."""

from typing import Self

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Floats, Integers
from churnwatch.models.steps.step import Step

MAX_CORRELATION = 0.95


class Decorrelate(Step):
    """Drops each number that nearly repeats an earlier one."""

    dropped: list[str]

    @classmethod
    def fit(
        cls, frame: pd.DataFrame, churned: Integers, weight: Floats, seed: int, customer: Integers
    ) -> Self:
        numbers = frame.select_dtypes("number")
        sample = numbers.sample(min(len(numbers), 5000), random_state=seed)
        alike = sample.corr(min_periods=len(sample) // 2).abs().to_numpy() > MAX_CORRELATION
        kept = np.zeros(len(alike), bool)
        for position, partners in enumerate(alike):
            kept[position] = not (partners & kept).any()
        return cls(dropped=list(numbers.columns[~kept]))

    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns=self.dropped)
