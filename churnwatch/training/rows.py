"""Labelled rows, as training and evaluation see them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Rows:
    features: pd.DataFrame
    # 1 for a customer who left, else 0.
    churned: NDArray[Any]
    # A hash of the key. In a monthly history a customer has many rows.
    customer: NDArray[np.uint64]
    weight: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.churned)

    def take(self, chosen: NDArray[Any]) -> Rows:
        """The rows at a boolean mask or at positions."""
        return Rows(
            self.features.iloc[chosen], self.churned[chosen], self.customer[chosen], self.weight[chosen]
        )
