"""Columns that a model shouldn't learn from, and why."""

import re
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.reading import Kind
from churnwatch.setup.leaks import leak_reason
from churnwatch.setup.personal import is_contact, is_name, is_official_number, protected_attribute
from churnwatch.vocabulary import is_identifier, mentions

QUANTITIES = ("amount", "balance", "change", "transactions", "tenure", "age", "date", "days")


def exclusion_reason(
    values: pd.Series, kind: Kind, churned: pd.Series | None, as_of: date | None = None
) -> str | None:
    distinct = values.nunique()
    if attribute := protected_attribute(values):
        return f"a protected attribute ({attribute})"
    if is_name(values):
        return "a name"
    if distinct == 0:
        return "empty"
    if is_contact(values):
        return "contact details"
    if kind == "number" and _numbers_rows(values):
        return "a row number"
    if _identifies(values, kind):
        return "an identifier"
    if kind == "number" and _holds_codes(values):
        return "codes, such as phone numbers or postcodes"
    if kind != "number" and kind != "date" and distinct > max(50, 0.5 * values.count()):
        return "free text or an identifier: nearly every row differs"
    if kind == "date" and distinct == 1 and values.notna().all():
        return "the same date in every row"
    return leak_reason(values, churned, as_of)


def _numbers_rows(values: pd.Series) -> bool:
    """A saved index, also once rows were dropped or shuffled."""
    name = str(values.name)
    if values.hasnans or not values.is_unique or (values % 1 != 0).any():
        return False
    if mentions(name, "saved_index") or re.fullmatch(r"column \d+", name):
        return True
    is_dense = values.max() - values.min() < 2 * len(values)
    return len(values) > 100 and (
        is_dense or (values.is_monotonic_increasing and not mentions(name, *QUANTITIES))
    )


def _identifies(values: pd.Series, kind: Kind) -> bool:
    if kind == "date" or (kind == "number" and (values.dropna() % 1 != 0).any()):
        return False
    # A short code, such as a product or a branch, describes the customer; it doesn't single one out.
    is_named = is_identifier(str(values.name)) or is_official_number(values)
    return is_named and bool(values.nunique() > max(20, 0.05 * len(values)))


def _holds_codes(values: pd.Series) -> bool:
    """Whole numbers of one length. Amounts vary in length, end in zeros, or say what they are."""
    numbers = values.dropna().to_numpy()
    if values.nunique() <= 50 or mentions(str(values.name), *QUANTITIES) or (numbers % 1 != 0).any():
        return False
    if numbers.min() < 1 or (numbers % 10 == 0).mean() > 0.3:
        return False
    lengths = np.floor(np.log10(numbers)) + 1
    length = np.median(lengths)
    if length >= 8:
        return bool((lengths == length).mean() > 0.95)
    # A spreadsheet drops the zero of 01067. Postcodes cover their whole range, or repeat.
    is_even = np.quantile(numbers, 0.1) < 0.25 * 10**length and np.quantile(numbers, 0.9) > 0.75 * 10**length
    repeats = values.nunique() < min(len(numbers) / 2, np.ptp(numbers) / 20)
    fits = (lengths <= length).all() and (lengths == length).mean() > 0.85 and lengths.min() >= length - 1
    return bool(length in (5, 6) and fits and (is_even or repeats))
