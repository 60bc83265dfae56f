"""One file that holds a history, with a row for each customer and month."""

from datetime import date
from pathlib import Path

import pandas as pd

from churnwatch.dates import DATE_IN_NAME
from churnwatch.errors import Refused
from churnwatch.reading import Kind, Table, read_frame, read_table
from churnwatch.settings.input import InputSettings
from churnwatch.vocabulary import means, mentions

MOST_DATES = 240
FEWEST_ROWS = 20  # of a date, on average
STRAY_SHARE = 0.01


def find_month_columns(table: Table, keys: list[str], reading: InputSettings) -> list[str]:
    """The column that dates each row, or the year's and the month's. Empty for a file of one date."""
    frame = table.frame
    for columns in _candidates(table):
        days = _days(frame, columns, reading)
        dates = days.nunique()
        if days.isna().mean() > STRAY_SHARE or not 2 <= dates <= min(MOST_DATES, len(frame) / FEWEST_ROWS):
            continue
        if mentions(columns[0], "snapshot") and dates == days.dt.to_period("M").nunique():
            return columns
        for key in keys:
            repeats = frame[key].duplicated().mean()
            within_a_date = pd.DataFrame({"key": frame[key], "day": days}).duplicated().mean()
            if within_a_date <= STRAY_SHARE < repeats / 5:
                return columns
    return []


def split_by_month(
    path: Path, name: str, columns: list[str], keys: list[str], reading: InputSettings, folder: Path
) -> dict[Path, str]:
    """An extract in `folder` for each date, with its name in the inbox."""
    table = read_table(path, reading)
    if lacking := [column for column in columns if column not in table.frame]:
        raise Refused(f"{path.name} has no column {lacking[0]}, which dates the other files' rows.")
    days = _days(table.frame, columns, reading)
    if days.hasnans:
        raise Refused(
            f"{path.name}: {days.isna().sum():,} rows have no readable {columns[-1]}. Complete them."
        )
    # Numbers and dates are settled for the whole file. A key's digits and a label's Yes stay as written.
    written: dict[str, Kind] = {
        column: "text"
        for column, kind in table.kinds.items()
        if column in keys or (kind == "number" and table.frame[column].nunique() <= 2)
    }
    if written:
        table.frame[list(written)] = read_table(path, reading, written).frame[list(written)]
    table.frame[columns[-1]] = days
    title = DATE_IN_NAME.sub("", name.partition(".")[0]).strip("_- ") or "extract"
    parts = {}
    for day, rows in table.frame.groupby(days):
        part = folder / f"{title}_{date.fromordinal(day.toordinal())}.parquet"
        rows.to_parquet(part, index=False)
        parts[part] = part.name
    return parts


def _candidates(table: Table) -> list[list[str]]:
    few = [c for c in table.frame if table.frame[c][:20_000].nunique() <= MOST_DATES]
    few = [
        c
        for c in few
        if not mentions(c, "opening", "tenure", "birth", "closing", "churn", "latest", "scheduled")
    ]
    named = [column for column in few if mentions(column, "snapshot", "calendar")]
    years = [column for column in named if means(column, "years")]
    months = [column for column in named if means(column, "months")]
    dated = [column for column in few if table.kinds[column] == "date" and column not in named]
    return [[column] for column in named + dated] + [[year, month] for year in years for month in months]


def _days(frame: pd.DataFrame, columns: list[str], reading: InputSettings) -> pd.Series:
    """A month is dated at its end, also where it is written as its first day."""
    values = frame[columns[0]]
    if len(columns) == 2:
        year, month = (frame[column].astype("str").str.removesuffix(".0") for column in columns)
        values = year + " " + month
    days = read_frame(values.to_frame("month"), reading, {"month": "date"}).frame["month"]
    return days + pd.offsets.MonthEnd() if (days.dropna().dt.day == 1).all() else days
