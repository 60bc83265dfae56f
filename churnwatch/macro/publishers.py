"""The layouts of the publishers' own downloads, as a column of dates and a column of values."""

import re
from pathlib import Path

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.reading import first_text_bytes, fold, read_headers, read_table
from churnwatch.settings.input import InputSettings

# The publishers' names for the series.
CODES = {
    "CUUR0000SA0R": "CUUR0000SA0R",
    "UNRATE": "LNS14000000",
    "DFF": "RIFSPFF_N.D",
    "MPRIME": "RIFSPBLP_N.M",
}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
FOOTNOTE_OR_GAP = r"\s*\(\w+\)$|^(ND|NC|-)\s*(\(\w+\))?$"


def as_published(path: Path, series: str, settings: InputSettings) -> pd.DataFrame | None:
    """`date` and `value` as text, or None for a file in none of these layouts."""
    headers = read_headers(path, settings)
    folded = [fold(header) for header in headers]
    if {"year", *MONTHS} <= set(folded):
        layout = _bls_table
    elif {"year", "period", "value"} <= set(folded):
        layout = _bls_list
    elif folded[0] in ("seriesdescription", "timeperiod"):
        layout = _federal_reserve
    else:
        return None
    cells = read_table(path, settings, dict.fromkeys(headers, "text")).frame
    rows = layout(cells.rename(columns=fold), series)
    if rows.empty or _has_other_code_in_title(path, series):
        raise Refused(f"{path.name} has no values of {CODES.get(series, series)}. Download that series.")
    return rows.assign(value=rows["value"].str.replace(FOOTNOTE_OR_GAP, "", regex=True))


def _has_other_code_in_title(path: Path, series: str) -> bool:
    """Return whether a text file's `Series Id:` line, above the BLS's table, names another series."""
    title = re.search(rb"Series Id:\W*(\w+)", first_text_bytes(path))
    return bool(title and series in CODES and title[1].decode() != CODES[series])


def _bls_table(cells: pd.DataFrame, series: str) -> pd.DataFrame:
    """A row for each year and a column for each month, perhaps beside the year's averages."""
    cells = _of_series(cells, series)
    return pd.concat(
        pd.DataFrame({"date": cells["year"] + f"-{number:02}-01", "value": cells[month]})
        for number, month in enumerate(MONTHS, 1)
    ).reset_index(drop=True)


def _bls_list(cells: pd.DataFrame, series: str) -> pd.DataFrame:
    """A row for each period. M13 is a year's average, and S01 and S02 are its halves."""
    cells = _of_series(cells, series)
    months = cells[cells["period"].str.fullmatch("M(0[1-9]|1[0-2])")]
    days = months["year"] + "-" + months["period"].str[1:] + "-01"
    return pd.DataFrame({"date": days, "value": months["value"]}).reset_index(drop=True)


def _of_series(cells: pd.DataFrame, series: str) -> pd.DataFrame:
    if "seriesid" not in cells or (cells["seriesid"].nunique() == 1 and series not in CODES):
        return cells
    return cells[cells["seriesid"].str.strip() == CODES.get(series, series)]


def _federal_reserve(cells: pd.DataFrame, series: str) -> pd.DataFrame:
    """Lines that describe each series, then `Time Period` with their codes, then a column for each."""
    for line in cells.index[cells.iloc[:, 0] == "Time Period"][:1]:
        cells = cells[line + 1 :].set_axis(cells.loc[line].fillna("").map(fold), axis="columns")
    names = [name for name in cells.columns[1:] if name in (fold(series), fold(CODES.get(series, series)))]
    has_codes = cells.columns[0] == "timeperiod"
    if not names and (len(cells.columns) != 2 or (has_codes and series in CODES)):
        return pd.DataFrame()
    values = cells[names[0]] if names else cells.iloc[:, 1]
    return pd.DataFrame({"date": cells.iloc[:, 0], "value": values}).reset_index(drop=True)
