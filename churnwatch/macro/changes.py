"""What a series said on a given day, and how far it has moved since a customer joined."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from churnwatch.settings.macro import MacroSettings

MACRO_PREFIX = "macro:"

_DAYS_IN_MONTH = 365.25 / 12
_LONGEST_MONTHS = 12 * 200
_GRACE_DAYS = 3  # weekends, and months of unequal length


class _Steps(NamedTuple):
    starts: np.ndarray
    ends: np.ndarray
    values: np.ndarray


class _Same[T]:
    """A cache's key for that very object."""

    def __init__(self, thing: T) -> None:
        self.thing = thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.thing is self.thing


def headlines(table: pd.DataFrame, series: str, settings: MacroSettings) -> pd.DataFrame:
    """The series' values in the order in which each became its newest.

    `due` is the day by which the next value should be out, and `expires` the last day on which this one
    may stand in for it. Both rest on earlier rows alone, so nothing published later can move them.
    """
    rows = table[table["series"] == series].sort_values(["known_from", "date"])
    rows = rows[rows["date"] == rows["date"].cummax()]
    period = rows["date"].diff().dt.days.rolling(5, min_periods=1).median().fillna(31).round()
    wait = pd.to_timedelta(period + _GRACE_DAYS, unit="D")
    due = rows["date"] + pd.Timedelta(days=settings.lag_days[series]) + wait
    return rows.assign(due=due, expires=due + pd.Timedelta(days=settings.carry_days))


def macro_changes(
    table: pd.DataFrame, as_of: date, months_with_bank: np.ndarray, settings: MacroSettings
) -> pd.DataFrame:
    """Each series as known on `as_of`, less the same as known when the relationship began."""
    codes, months = pd.factorize(np.asarray(months_with_bank, dtype="float64"), use_na_sentinel=False)
    days = np.append(_months_before(as_of, months), np.datetime64(as_of, "D"))
    changes = {}
    for series, steps in _steps_of(_Same(table), _Same(settings)).items():
        values = _values_on(steps, days)
        changes[MACRO_PREFIX + series] = (values[-1] - values[:-1])[codes]
    return pd.DataFrame(changes, index=pd.RangeIndex(len(codes)), copy=False)


def _months_before(as_of: date, months: np.ndarray) -> np.ndarray:
    """Whole months go by the calendar: a month before 31 March is the last day of February."""
    possible = (months >= 0) & (months <= _LONGEST_MONTHS)
    part, whole = np.modf(np.where(possible, months, 0))
    month = np.datetime64(as_of, "M") - whole.astype("timedelta64[M]")
    last_day = month + np.timedelta64(1, "M") - np.timedelta64(1, "D")
    day = np.minimum(month + np.timedelta64(as_of.day - 1, "D"), last_day)
    days_more = np.rint(part * _DAYS_IN_MONTH).astype("timedelta64[D]")
    return np.where(possible, day - days_more, np.datetime64("NaT", "D"))


@lru_cache(1)
def _steps_of(table: _Same[pd.DataFrame], settings: _Same[MacroSettings]) -> dict[str, _Steps]:
    """Kept, since it takes many times as long as scoring one row."""
    steps = {}
    for series in settings.thing.series:
        rows = headlines(table.thing, series, settings.thing)
        starts, ends = (rows[column].to_numpy("datetime64[D]") for column in ("known_from", "expires"))
        steps[series] = _Steps(starts, ends, rows["value"].to_numpy())
    return steps


def _values_on(steps: _Steps, days: np.ndarray) -> np.ndarray:
    if not len(steps.values):
        return np.full(len(days), np.nan)
    newest = np.searchsorted(steps.starts, days, side="right") - 1
    is_known = (newest >= 0) & (days <= steps.ends[newest])
    return np.asarray(np.where(is_known, steps.values[newest], np.nan))
