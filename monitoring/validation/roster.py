"""An extract's customers, for holding it against other extracts."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import pandas as pd

from churnwatch.keys import KEY, LABEL, positions
from churnwatch.sources.cache import CachedExtract
from churnwatch.sources.extracts import Extract, Summary, sample_rows

MOST_COLUMNS = 40  # enough to recognise customers by


@dataclass(frozen=True, eq=False)
class Roster:
    """Loaded when first asked, since a healthy extract is held against few others."""

    as_of: date
    load: Callable[[], CachedExtract | Extract]

    @cached_property
    def summary(self) -> Summary:
        return self.load().summary

    @cached_property
    def sample(self) -> pd.DataFrame:
        """In the file's order."""
        extract = self.load()
        rows = (
            sample_rows(extract.frame[extract.usable]) if isinstance(extract, Extract) else extract.sample()
        )
        traits = rows.drop(columns=LABEL, errors="ignore").select_dtypes(["number", "category"])
        kept = [KEY, *traits.columns[:MOST_COLUMNS], LABEL]
        return rows.reindex(columns=kept).reset_index(drop=True)

    def keys(self) -> pd.Series:
        extract = self.load()
        return (extract.frame if isinstance(extract, Extract) else extract.read([KEY]))[KEY]


def side_by_side(before: pd.DataFrame, after: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of the customers who are in both, in the same order."""
    places = positions(before[KEY], after[KEY])
    return before[places >= 0].reset_index(drop=True), after.iloc[places[places >= 0]].reset_index(drop=True)


def shared_traits(before: pd.DataFrame, after: pd.DataFrame) -> list[str]:
    return [column for column in before if column in after and column not in (KEY, LABEL)]
