"""The long table of macro values: one row for each series and date, with the day it became known."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

Basis = Literal["release date", "publication lag"]

COLUMNS = {
    "series": "str",
    "date": "datetime64[us]",
    "value": "float64",
    "known_from": "datetime64[us]",
    "basis": "str",
}


def first_releases(series: str, observed: pd.DataFrame, lag_days: int) -> pd.DataFrame:
    """Each date's first value, from the columns `date`, `value` and, if known, `realtime_start`."""
    days = pd.to_datetime(observed["date"])
    lagged = days + pd.Timedelta(days=lag_days)
    released = pd.to_datetime(observed.get("realtime_start", pd.Series(pd.NaT, index=observed.index)))
    # An archive stamps all earlier history with the day on which it began, which is no release date.
    first = released == released.min()
    backfilled = first & ((days < days[first].max()) | (first.all() and days.nunique() > 1))
    by_lag = released.isna() | (backfilled & (lagged < released))
    rows = pd.DataFrame(
        {
            "series": series,
            "date": days,
            "value": observed["value"].astype("float64"),
            "known_from": released.mask(by_lag, lagged),
            "basis": np.where(by_lag, "publication lag", "release date"),
        }
    )
    usable = rows[np.isfinite(rows["value"]) & rows["date"].notna()]
    return combine([usable.sort_values("known_from", kind="stable")])


def combine(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One sorted table. Where a series has a date twice, the earlier row stands."""
    typed = [part[list(COLUMNS)].astype(COLUMNS) for part in [pd.DataFrame(columns=list(COLUMNS)), *parts]]
    table = pd.concat(typed, ignore_index=True).drop_duplicates(["series", "date"])
    return table.sort_values(["series", "date"], ignore_index=True)


def cut_macro(table: pd.DataFrame, cutoff: date) -> pd.DataFrame:
    """Only what was known by the cut-off."""
    return combine([table[table["known_from"] <= pd.Timestamp(cutoff)]])
