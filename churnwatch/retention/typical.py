"""What is usual among a bank's customers, so that a reason cites only what is not."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pydantic import BaseModel

from churnwatch.features.trends import TREND_PREFIX, source_column

# A change must be this share of the customer's own level, or this share of the usual range, to be cited.
OF_OWN_LEVEL = 0.2
OF_USUAL_RANGE = 0.5


class Typical(BaseModel):
    """What a customer's values are compared with."""

    medians: dict[str, float]
    yes_or_no: list[str]
    # The range of the middle half of the customers. For a trend, of the change's size.
    quartiles: dict[str, tuple[float, float]] = {}
    # The category that most customers have, where there is one. None is "not on record".
    majority: dict[str, str | None] = {}

    def is_unusual(self, feature: str, customer: Mapping[str, Any]) -> bool:
        value = customer[feature]
        if pd.isna(value) or isinstance(value, str):
            return feature not in self.majority or self.majority[feature] != (
                None if pd.isna(value) else value
            )
        if feature not in self.quartiles:
            return True
        low, high = self.quartiles[feature]
        if feature.startswith(TREND_PREFIX):
            return abs(value) > high and self._is_large(value, source_column(feature), customer)
        # A count that many share lies on a quartile, as two products do where most have one.
        return bool(value != self.medians[feature] and not low < value < high)

    def _is_large(self, change: float, column: str, customer: Mapping[str, Any]) -> bool:
        """For this customer, or beside the differences between customers."""
        now = customer.get(column, 0)
        low, high = self.quartiles.get(column, (0, 0))
        if low < high and abs(change) >= OF_USUAL_RANGE * (high - low):
            return True
        return bool(abs(change) >= OF_OWN_LEVEL * max(abs(now), abs(now - change)))


def typical_values(features: pd.DataFrame) -> Typical:
    """From the whole extract, or a fair sample of it; never from the listed customers alone."""
    numbers = features.select_dtypes("number").dropna(axis="columns", how="all")
    sizes = numbers.assign(**{name: numbers[name].abs() for name in numbers if name.startswith(TREND_PREFIX)})
    majority: dict[str, str | None] = {name: None for name in features if features[name].isna().mean() > 0.5}
    for name in features.select_dtypes(exclude="number"):
        counts = features[name].value_counts()
        if counts.max() > len(features) / 2:
            majority[name] = str(counts.idxmax())
    return Typical(
        medians=numbers.median().to_dict(),
        yes_or_no=[name for name in numbers if set(numbers[name].dropna().unique()[:3]) == {0, 1}],
        quartiles=sizes.quantile([0.25, 0.75]).to_dict("list"),
        majority=majority,
    )
