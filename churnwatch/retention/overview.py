"""Small tables about all customers together, for the report. None of them shows a single customer."""

import numpy as np
import pandas as pd
from pydantic import BaseModel

from churnwatch.control.arms import LISTED
from churnwatch.wording import plain_name

CLEAR_CORRELATION = 0.5
SMALLEST_NAMED_CATEGORY = 30
TOP_VALUE_SHARE = 0.2


class Driver(BaseModel):
    feature: str
    name: str
    share: float  # of all that moves the scores, up or down
    direction: str


class Segment(BaseModel):
    risk_tier: str
    value_band: str
    customers: int
    listed: int
    expected_leavers: float
    value_at_risk: float


def main_drivers(features: pd.DataFrame, contributions: pd.DataFrame, most: int = 8) -> list[Driver]:
    """From a fair sample of customers, in the same order in both tables."""
    sizes = contributions.abs().mean()
    return [
        Driver(
            feature=feature,
            name=plain_name(feature),
            share=size / sizes.sum(),
            direction=_direction(features[feature], contributions[feature].set_axis(features.index)),
        )
        for feature, size in sizes[sizes > 0].nlargest(most).items()
    ]


def segments(customers: pd.DataFrame) -> list[Segment]:
    """A plan's open customers by risk tier and value, the riskiest and most valuable first."""
    is_open = (customers["status"] != "closed").to_numpy()
    if not is_open.any():
        return []
    values, probabilities = (customers[column].to_numpy()[is_open] for column in ("value", "probability"))
    middle, top = np.quantile(values, [0.5, 1 - TOP_VALUE_SHARE])
    bands = ["low", "middle", "high"] if values.min() < values.max() else ["all alike"] * 3
    tiers = customers["risk_tier"].cat
    cells = 3 * tiers.codes.to_numpy()[is_open] + (values > middle) + (values > top)
    listed = (customers["status"] == LISTED).to_numpy()[is_open]
    sizes, calls, leavers, at_risk = (
        np.bincount(cells, weights) for weights in (None, listed, probabilities, probabilities * values)
    )
    return [
        Segment(
            risk_tier=tiers.categories[cell // 3],
            value_band=bands[cell % 3],
            customers=int(sizes[cell]),
            listed=int(calls[cell]),
            expected_leavers=leavers[cell],
            value_at_risk=at_risk[cell],
        )
        for cell in np.flatnonzero(sizes)[::-1]
    ]


def _direction(values: pd.Series, pushes: pd.Series) -> str:
    if not pd.api.types.is_numeric_dtype(values):
        groups = pushes.groupby(values, observed=True)
        means = groups.mean()[groups.size() >= SMALLEST_NAMED_CATEGORY]
        return f"highest risk: {means.idxmax()}" if len(means) > 1 else "varies"
    known = values.notna()
    if values.nunique() < 2 or pushes[known].nunique() < 2:
        return "varies"
    correlation = values[known].rank().corr(pushes[known])
    if abs(correlation) < CLEAR_CORRELATION:
        return "risk rises in some ranges and falls in others"
    return f"{'higher' if correlation > 0 else 'lower'} values raise the risk"
