"""Dates in any common spelling, as the day that was written: times and time zones are dropped."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from churnwatch.errors import Refused, Undecided
from churnwatch.reading.raw import Cells
from churnwatch.reading.spelling import NO_VALUE
from churnwatch.reading.text import as_text, count, encode, filled, matches, without
from churnwatch.vocabulary import LANGUAGES, Language, mentions, plain

_TIME = r"(?i)(?:[T_:]|,?\s+(?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\.?)?\s*(?:[a-z]{1,4})?"
_ZONE = r"\s*(?:[-+]\d\d(?::?\d\d)?)?$"
_MONTHS = {
    plain(name): Language("en").terms("month_names")[month][:3]
    for language in LANGUAGES
    for month, names in enumerate(language.terms("month_names"))
    for name in names.split()
}
_FILLER = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*$|^(?:st|nd|rd|th|of|de|m|г|年|月|日)$"
_CERTAIN = (
    "%Y %m %d",
    "%d %b %Y",
    "%d %b %y",
    "%b %d %Y",
    "%b %d %y",
    "%Y %b %d",
    "%b %Y",
    "%b %y",
    "%Y %b",
    "%Y %m",
    "%m %Y",
)
_SERIALS = (10_000, 73_050)  # 1927 to 2099; smaller numbers are more likely years or counts
_FIRST_SHORT_YEAR = 1940
_YEAR, _MONTH, _DAY = r"(?:1[89]|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_ISO_DATE = rf"\d{{4}}-\d\d-\d\d|{_YEAR}{_MONTH}{_DAY}"
_SIX_DIGITS = (rf"\d\d{_MONTH}{_DAY}", rf"{_DAY}{_DAY}\d\d")
_LONG_DIGITS = {
    rf"^({_YEAR})({_MONTH})(\d\d)(?:\.0|t?\d{{6}}z?)?$": r"\1 \2 \3",
    rf"^(\d\d?)(\d\d)({_YEAR})$": r"\1 \2 \3",
    rf"^({_YEAR})(\d\d)$": r"\1 \2",
}
# What databases write for "no date" or "never": a day outside these years, or one of these non-days.
REAL_YEARS = (1902, 2098)
NO_DATE = r"[0 ./-]+|9{4}[9 ./-]+|[9 ./-]+9{4}|(?:9999|2999|4712)1231|(?:0001|1)0101|2958465|1"


def readings(text: pa.Array, name: str = "") -> tuple[pd.Series, pd.Series]:
    """What each text means if the day comes first, and if the month does. Most mean one thing.

    >>> [str(days[0].date()) for days in readings(pa.array(["03/04/2026"]))]
    ['2026-04-03', '2026-03-04']
    """
    written = pd.Series(_without_time(text), dtype="str").fillna("").str.lower()
    written = _spell_out_digits(written.mask(written.str.fullmatch(NO_DATE), "9999-12-31"), name)
    serials = pd.to_numeric(written.str.extract(r"^(\d{5})(?:[.,]\d+)?$")[0])
    days = pd.to_datetime(serials.where(serials.between(*_SERIALS)), unit="D", origin="1899-12-30")
    parts = written.map(_parts)
    days = _parse(parts, _CERTAIN, days.astype("datetime64[us]"))
    both = _parse(parts, ("%d %m %Y", "%d %m %y"), days), _parse(parts, ("%m %d %Y", "%m %d %y"), days)
    return (_in_the_past(both[0]), _in_the_past(both[1])) if mentions(name, "birth") else both


def may_be_years(name: str) -> bool:
    """Under such a name, 1960 is a date."""
    return mentions(name, "birth", "opening")


def date_orders(cells: Cells) -> set[str]:
    """The orders that the column shows beyond doubt, as 31/03/2026 does."""
    return _orders(*readings(list_spellings(cells)))


def list_spellings(cells: Cells) -> pa.Array:
    """List the column's distinct dates as written, without their times."""
    return _spellings(cells).dictionary


def read_dates(
    cells: Cells, name: str, usual_order: Callable[[], str | None], scan_column: Callable[[], Cells] = list
) -> tuple[np.ndarray, int, int]:
    """The days, and the numbers of unreadable cells and of placeholders.

    `usual_order` is asked if the column shows no order. If `cells` are one batch of a column, `scan_column`
    returns the spellings in all its batches, so that each batch is interpreted alike.
    """
    coded = _spellings(cells)
    spellings = coded.dictionary
    if count(matches(spellings, _ISO_DATE)) < len(spellings):
        spellings = pa.concat_arrays([spellings, *scan_column()]).unique()
    day_first, month_first = readings(spellings, name)
    orders = _orders(day_first, month_first)
    is_placeholder = _is_placeholder(day_first.fillna(month_first))
    day_first, month_first = day_first.mask(is_placeholder), month_first.mask(is_placeholder)
    if len(orders) != 1 and ((day_first < month_first) | (day_first > month_first)).any():
        if orders:
            raise Refused(
                f"column '{name}' mixes day-first and month-first dates, so no input.date_order fits "
                "those like 03/04/2026. Export the dates in one form, such as 2026-04-03."
            )
        if not (order := usual_order()):
            raise Undecided(
                f"column '{name}' has dates like 03/04/2026, which may be 3 April or March 4. "
                "Set input.date_order to day_first or month_first.",
                "input.date_order",
                ["day_first", "month_first"],
            )
        orders = {order}
    days = month_first.fillna(day_first) if orders == {"month_first"} else day_first.fillna(month_first)
    values = pa.array(days, pa.timestamp("us")).take(coded.indices)
    placeholders = count(pa.array(is_placeholder, pa.bool_()).take(coded.indices))
    return values.to_numpy(zero_copy_only=False), filled(coded) - filled(values) - placeholders, placeholders


def _is_placeholder(days: pd.Series) -> pd.Series:
    return days.notna() & ~days.dt.year.between(*REAL_YEARS)


def _in_the_past(born: pd.Series) -> pd.Series:
    """Someone born in 38 was born in 1938."""
    is_early = (born > pd.Timestamp.now()) & (born.dt.year < _FIRST_SHORT_YEAR + 100)
    return born.mask(is_early, born[is_early] - pd.DateOffset(years=100))


def _spell_out_digits(written: pd.Series, name: str) -> pd.Series:
    """Dates that are only digits, with spaces between their parts. Five digits are a spreadsheet's day."""
    six = written[written.str.fullmatch(r"\d{6}")]
    if not six.str.fullmatch(rf"{_YEAR}{_MONTH}").all():
        # Held as a number, 050316 has lost its zero.
        short = written[written.str.fullmatch(r"\d{3,6}")].str.zfill(6)
        year_first, year_last = (short.str.fullmatch(form).sum() for form in _SIX_DIGITS)
        full_year = short.str[:2].map(lambda year: "19" if int(year) >= _FIRST_SHORT_YEAR % 100 else "20")
        spaced = short.str[:2] + " " + short.str[2:4] + " " + short.str[4:]
        written = written.mask(
            written.index.isin(short.index), full_year + spaced if year_first >= year_last else spaced
        )
    elif may_be_years(name):
        written = written.str.replace(rf"^({_YEAR})$", r"\1 07 01", regex=True)
    for digits, spaced_out in _LONG_DIGITS.items():
        written = written.str.replace(digits, spaced_out, regex=True)
    return written


def _without_time(text: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(text, _TIME + _ZONE, "")


def _spellings(cells: Cells) -> pa.DictionaryArray:
    coded = encode(cells)
    days = without(_without_time(as_text(coded.dictionary)), NO_VALUE).dictionary_encode()
    return days.take(coded.indices)


def _parts(written: str) -> str:
    """Numbers and the month's English name, with one space between them."""
    parts = [part for part in re.findall(r"\d+|[^\W\d]+", written) if not re.match(_FILLER, part)]
    return " ".join(_MONTHS.get(plain(part), part) for part in parts)


def _parse(parts: pd.Series, formats: tuple[str, ...], days: pd.Series) -> pd.Series:
    """Fill the gaps in `days` by the first format that fits."""
    for form in formats:
        if not days.hasnans:
            break
        found = pd.to_datetime(parts[days.isna()], format=form, errors="coerce")
        if "%y" in form:
            found = found.mask(found.dt.year >= _FIRST_SHORT_YEAR + 100, found - pd.DateOffset(years=100))
        days = days.fillna(found)
    return days


def _orders(day_first: pd.Series, month_first: pd.Series) -> set[str]:
    shown = {"day_first": day_first[month_first.isna()], "month_first": month_first[day_first.isna()]}
    return {order for order, days in shown.items() if days.count()}
