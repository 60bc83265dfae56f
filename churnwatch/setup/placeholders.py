"""Values such as -999 that stand for "unknown" in one bank's columns."""

from datetime import date

import pandas as pd

from churnwatch.settings.columns import Placeholder
from churnwatch.sources.placeholders import USUAL, goes_far_below_zero

NINES = [-9, -99, *USUAL, *(10**digits - 1 for digits in range(2, 13))]
NINES_WITH_CENTS = [sign * (10**digits - 1) / 100 for digits in range(5, 13) for sign in (1, -1)]
EPOCHS = (date(1960, 1, 1), date(1970, 1, 1))  # day zero in SAS, and in Unix


def find_placeholders(frame: pd.DataFrame) -> dict[str, tuple[Placeholder, ...]]:
    """An empty entry says that the usual placeholders are real values there, as in an overdrawn balance."""
    found: dict[str, tuple[Placeholder, ...]] = {}
    for column in frame:
        values = frame[column].dropna()
        if values.dtype.kind == "M" and (days := _epochs(values)):
            found[column] = days
        elif values.dtype.kind == "f" and ((numbers := _numbers(values)) or goes_far_below_zero(values)):
            found[column] = numbers
    return found


def _numbers(values: pd.Series) -> tuple[float, ...]:
    suspects = values.isin([-1, *NINES, *NINES_WITH_CENTS])
    rest, counts = values[~suspects], values[suspects].value_counts()
    if rest.empty:
        return ()
    is_continuous = rest.nunique() > 100

    def stands_apart(value: float) -> bool:
        if value == -1:
            return bool(rest.min() >= 10)
        if value < 0 and rest.min() >= (0 if value > -999 else value / 3):
            return True
        # Fees of 19, 29 and 99 are prices.
        if value > 3 * rest.max() and counts[value] > 1 and (rest // 1 % 10 == 9).mean() < 0.5:
            return True
        is_spike = is_continuous and counts[value] >= max(10, len(values) / 100)
        return bool(is_spike and (value <= -999 or value >= max(99_999, rest.max())))

    return tuple(
        int(value) if value % 1 == 0 else value for value in sorted(counts.index) if stands_apart(value)
    )


def _epochs(days: pd.Series) -> tuple[date, ...]:
    return tuple(day for day in EPOCHS if (days == pd.Timestamp(day)).sum() >= max(10, len(days) / 100))
