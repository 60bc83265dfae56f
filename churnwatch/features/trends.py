"""How a customer's numbers changed since earlier extracts."""

from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.dates import add_months
from churnwatch.keys import KEY, positions

TREND_PREFIX = "trend:"
NEAR_DAYS = 15
GAP_DAYS = 31


def source_column(feature: str) -> str:
    """The column that a trend follows. Any other feature is its own."""
    return feature.split(":", 2)[2] if feature.startswith(TREND_PREFIX) else feature


def extract_before(as_of: date, months: int, dates: Iterable[date]) -> date | None:
    """The extract of that many months earlier, within half a month; if it is missing, the one before it."""
    wanted = add_months(as_of, -months)
    near = [day for day in dates if -NEAR_DAYS <= (wanted - day).days <= NEAR_DAYS + GAP_DAYS and day < as_of]
    return min(near, key=lambda day: (abs(day - wanted), day), default=None)


def trends(
    frame: pd.DataFrame, earlier: pd.DataFrame | None, columns: Sequence[str], months: int
) -> pd.DataFrame:
    """Now minus then. With no earlier value the trend is 0, which says nothing either way."""
    changes = np.zeros((len(frame), len(columns)), order="F")
    if earlier is not None and len(earlier):
        found = positions(frame[KEY], earlier[KEY])
        for place, column in enumerate(columns):
            if column in earlier:
                change = frame[column].to_numpy() - earlier[column].to_numpy()[found]
                changes[:, place] = np.where((found >= 0) & np.isfinite(change), change, 0.0)
    names = [f"{TREND_PREFIX}{months}:{column}" for column in columns]
    return pd.DataFrame(changes, index=frame.index, columns=names, copy=False)
