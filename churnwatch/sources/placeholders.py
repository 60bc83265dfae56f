"""Values that stand for "unknown", such as -999, taken as missing."""

from collections.abc import Mapping, Sequence
from datetime import date

import pandas as pd

from churnwatch.settings.columns import Placeholder

USUAL = [1 - 10**digits for digits in range(3, 13)]  # -999, -9999 and so on


def blank_placeholders(frame: pd.DataFrame, listed: Mapping[str, Sequence[Placeholder]]) -> dict[str, int]:
    """In place, and counted by column. A column that isn't listed has the usual ones."""
    counts = {}
    for column in frame:
        values = frame[column]
        if column in listed:
            wanted = [pd.Timestamp(each) if isinstance(each, date) else each for each in listed[column]]
            marked = values.isin(wanted)
        elif values.dtype.kind == "f" and (values.to_numpy() <= USUAL[0]).any():
            marked = values.isin([] if goes_far_below_zero(values) else USUAL)
        else:
            continue
        if marked.any():
            frame[column], counts[column] = values.mask(marked), int(marked.sum())
    return counts


def goes_far_below_zero(values: pd.Series) -> bool:
    """Then -999 may be an amount like any other."""
    return not values[values < -100].isin(USUAL).all()
