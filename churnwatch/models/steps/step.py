"""What a feature step must do."""

from abc import abstractmethod
from typing import Self

import pandas as pd
from pydantic import BaseModel

from churnwatch.models.arrays import Floats, Integers


class Step(BaseModel):
    """Its fields are what it learned, and are stored as JSON."""

    @classmethod
    @abstractmethod
    def fit(
        cls, frame: pd.DataFrame, churned: Integers, weight: Floats, seed: int, customer: Integers
    ) -> Self:
        """`customer` tells which rows are one customer's, as in a monthly history."""

    @abstractmethod
    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Must treat each row on its own."""

    def sources(self) -> dict[str, list[str]]:
        """For each column that it adds, those it was made from. They share its contribution equally."""
        return {}
