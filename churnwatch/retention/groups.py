"""Each customer's adviser and segment, and how many calls each adviser takes."""

import math

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.keys import KEY
from churnwatch.reading import fold
from churnwatch.settings.retention import RetentionSettings

UNASSIGNED = "unassigned"
SEGMENT = "segment"  # splits the results unless the settings name another column
MOST_GROUPS = 2000


def find_column(extract: pd.DataFrame, column: str) -> str | None:
    return next((name for name in extract if fold(name) == fold(column) and name != KEY), None)


def needed_column(extract: pd.DataFrame, column: str, setting: str) -> pd.Series:
    if (found := find_column(extract, column)) is None:
        raise Refused(f"{setting} names {column!r}, which the extract lacks. Correct it in params.yaml.")
    return extract[found].reset_index(drop=True)


def labels_of(values: pd.Series) -> pd.Series:
    """
    >>> labels_of(pd.Series([12.0, 0.5])).tolist()
    ['12', '0.5']
    """
    labels = values.astype("str")
    return labels.str.removesuffix(".0") if pd.api.types.is_numeric_dtype(values) else labels


def groups_of(extract: pd.DataFrame, column: str | None, setting: str) -> pd.Series | None:
    if column is None:
        return None
    groups = labels_of(needed_column(extract, column, setting)).fillna(UNASSIGNED)
    if (found := groups.nunique()) > MOST_GROUPS:
        raise Refused(
            f"{setting} names {column!r}, which has {found:,} different values; the limit is "
            f"{MOST_GROUPS:,}. Name another column in params.yaml."
        )
    return groups


def adviser_capacities(advisers: pd.Series, settings: RetentionSettings) -> dict[str, int]:
    """Unless the settings say otherwise, advisers share evenly the calls that the named ones leave."""
    present = {_matched(adviser): adviser for adviser in advisers.unique()}
    named = {
        present[_matched(adviser)]: capacity
        for adviser, capacity in settings.adviser_capacities.items()
        if _matched(adviser) in present
    }
    others = [adviser for adviser in advisers.unique() if adviser not in named]
    even_share = math.ceil(max(settings.calls - sum(named.values()), 0) / max(len(others), 1))
    return named | dict.fromkeys(
        others, even_share if settings.adviser_capacity is None else settings.adviser_capacity
    )


def describe_absent_advisers(advisers: pd.Series | None, settings: RetentionSettings) -> list[str]:
    present = set() if advisers is None else set(map(_matched, advisers.unique()))
    absent = [adviser for adviser in settings.adviser_capacities if _matched(adviser) not in present]
    said = (
        f"retention.adviser_capacities names {', '.join(absent)}, which no customer has. Check the spelling."
    )
    return [said] if absent else []


def _matched(adviser: str) -> str:
    return fold(adviser).lstrip("0")
