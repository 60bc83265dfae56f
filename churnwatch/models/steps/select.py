"""Statistical selection: each column is graded by a test of its own."""

from typing import Literal, Self

import pandas as pd
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Integers
from churnwatch.models.steps.significance import p_values
from churnwatch.models.steps.step import Step

IMPORTANT = 0.95
MARGINAL = 0.90


class Grade(BaseModel):
    column: str
    # 1 less the p-value.
    importance: float
    grade: Literal["important", "marginal", "unimportant"]

    @classmethod
    def of(cls, column: str, importance: float) -> Self:
        if importance > IMPORTANT:
            return cls(column=column, importance=importance, grade="important")
        return cls(
            column=column, importance=importance, grade="marginal" if importance > MARGINAL else "unimportant"
        )


class Select(Step):
    """Keeps the important columns, or the best one if none is."""

    # The most important first.
    grades: list[Grade]

    @classmethod
    def fit(
        cls, frame: pd.DataFrame, churned: Integers, weight: Floats, seed: int, customer: Integers
    ) -> Self:
        tested = p_values(frame, churned, weight, customer, binned=False)
        return cls(grades=[Grade.of(name, 1 - p_value) for name, p_value in tested.items()])

    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.drop(columns=[each.column for each in self.grades[1:] if each.grade != "important"])
