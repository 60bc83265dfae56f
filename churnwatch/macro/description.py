"""The macro values behind a report, and how far each can be trusted."""

from datetime import date

import pandas as pd
from pydantic import BaseModel, ConfigDict

from churnwatch.macro.changes import headlines
from churnwatch.macro.releases import Basis, cut_macro
from churnwatch.settings.macro import MacroSettings

TITLES = {
    "CUUR0000SA0R": "Purchasing power of the dollar",
    "DFF": "Federal funds rate",
    "HOUST": "Housing starts",
    "MPRIME": "Bank prime loan rate",
    "UNRATE": "Unemployment rate",
}


class MacroReading(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    series: str
    title: str
    value: float
    observed: date  # the day, or the first day of the month, that the value describes
    age_days: int  # from `observed`
    basis: Basis
    carried: bool  # the next value is overdue, and this one stands in for it
    too_old: bool  # overdue for longer than macro.carry_days: the model gets a missing value
    simulated: bool


def describe_macro(table: pd.DataFrame, as_of: date, settings: MacroSettings) -> list[MacroReading]:
    """The newest value known on `as_of`, for each series that has one."""
    known, day = cut_macro(table, as_of), pd.Timestamp(as_of)
    return [
        MacroReading(
            series=series,
            title=TITLES.get(series, series) + (" (simulated)" if settings.simulated else ""),
            value=row["value"],
            observed=row["date"].date(),
            age_days=(day - row["date"]).days,
            basis=row["basis"],
            carried=row["due"] < day <= row["expires"],
            too_old=day > row["expires"],
            simulated=settings.simulated,
        )
        for series in settings.series
        for row in headlines(known, series, settings).tail(1).to_dict("records")
    ]
