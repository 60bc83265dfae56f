"""Matching lists of people not to call, which have often been through a spreadsheet."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.errors import Refused
from churnwatch.keys import is_among
from churnwatch.wording import count

# A shorter list may well hold former customers only.
SOME_MUST_MATCH = 20
SPREADSHEET_DIGITS = 15
SHAPE_SAMPLE = 10_000


def loosened(keys: pd.Series) -> pd.Series:
    """Keys without what a spreadsheet changes. Leaving out one customer too many is the safe mistake."""
    return keys.astype("str").str.strip().str.upper().str.removesuffix(".0").str.lstrip("0'")


def is_named(loose_keys: pd.Series, named: pd.Series | None) -> NDArray[np.bool_]:
    if named is None or named.empty:
        return np.zeros(len(loose_keys), dtype=bool)
    return is_among(loose_keys, loosened(named))


def check_suppression(named: pd.Series, customers: pd.Series, file_name: str) -> None:
    """Refuse a file that would let through the very people whom it names. One with no rows names nobody."""
    if named.empty:
        return
    known = loosened(customers)
    keys = loosened(named[named.astype("str").str.strip().fillna("") != ""]).drop_duplicates()
    strangers = keys[~is_among(keys, known[is_among(known, keys)])]
    if keys.empty:
        cause = "its key column is empty"
    elif _rounded(keys, strangers):
        cause = "a spreadsheet has rounded its keys as if they were numbers"
    elif len(strangers) == len(keys) >= SOME_MUST_MATCH:
        cause = f"none of its {count(len(keys), 'key')} is a customer's"
    elif (foreign := _count_foreign(strangers, known)) > len(keys) / 2:
        cause = f"the length or form of {foreign:,} of its {count(len(keys), 'key')} is unlike any customer's"
    else:
        return
    raise Refused(
        f"{file_name} can't be matched to these customers: {cause}. No call list is made without it. "
        "Export it again with the same key as the extract, as text."
    )


def _rounded(keys: pd.Series, strangers: pd.Series) -> bool:
    too_long = keys[keys.str.fullmatch(rf"\d{{{SPREADSHEET_DIGITS + 1},}}")]
    cut_short = too_long.isin(strangers).any() and too_long.str[SPREADSHEET_DIGITS:].str.fullmatch("0+").all()
    return bool(cut_short or strangers.str.fullmatch(r"\d([.,]\d+)?E\+\d+").any())


def _count_foreign(strangers: pd.Series, known: pd.Series) -> int:
    lengths = known.str.len()
    shapes = _shapes(known.iloc[:: len(known) // SHAPE_SAMPLE + 1])
    fits = strangers.str.len().between(lengths.min(), lengths.max()) & _shapes(strangers).isin(shapes)
    return int((~fits).sum())


def _shapes(keys: pd.Series) -> pd.Series:
    """Only whether there are letters, and which signs: hexadecimal keys mix letters and digits freely."""
    return keys.str.replace(r"\d+", "", regex=True).str.replace(r"[A-Z]+", "A", regex=True)
