"""Labels from closed accounts: who left within the horizon after an extract."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.dates import add_months, months_between
from churnwatch.errors import Refused
from churnwatch.keys import KEY, is_among, positions
from churnwatch.labels.gaps import Gap, find_gaps
from churnwatch.settings.history import LabelSettings
from churnwatch.vocabulary import mentions
from churnwatch.wording import count, words

TELLING = 20  # this many closures can't all belong to customers who joined after the extract


@dataclass(frozen=True)
class Closures:
    """`table` has the key, `closed_on` and `reason`, and lists every closure up to `complete_until`."""

    table: pd.DataFrame
    complete_until: date
    # Who left after an earlier date is unknown, since deliveries have been removed.
    known_since: date = field(default=date.min, kw_only=True)

    def last_closed(self, keys: pd.Series, day: date) -> pd.Series:
        """When each customer last closed, up to the day; missing for those who haven't."""
        closed = self.table[self.table["closed_on"].dt.normalize() <= pd.Timestamp(day)]
        closed = closed.sort_values("closed_on", ascending=False, ignore_index=True)
        return closed["closed_on"].dt.normalize().reindex(positions(keys, closed[KEY])).set_axis(keys.index)

    @cached_property
    def gaps(self) -> list[Gap]:
        return find_gaps(self.table["closed_on"], self.complete_until)

    def whole_until(self, after: date) -> date:
        """The last day up to which every closure after the given one is known."""
        stops = [max(gap.first, after + timedelta(1)) - timedelta(1) for gap in self.gaps if gap.last > after]
        return after if after < self.known_since else min([*stops, self.complete_until])

    def is_whole(self, after: date, until: date) -> bool:
        return until <= self.whole_until(after)

    def covers(self, as_of: date, settings: LabelSettings) -> bool:
        """A gap is not "nobody left": labels that it touches wait."""
        return self.is_whole(as_of, labels_due(as_of, settings))

    def describe_gaps(self, since: date) -> list[str]:
        """Those that keep an extract of `since` or later from its labels."""
        return [
            f"The closures files have few or no closures from {max(gap.first, since + timedelta(1))} to "
            f"{gap.last}: a file is missing, or an old one was sent again. Labels that need those days wait."
            for gap in self.gaps
            if gap.last > since
        ]

    def is_churn(self, settings: LabelSettings) -> pd.Series:
        """A listed word for a death stands for that in any language, since the first may come late."""
        listed, reasons = {_gist(reason) for reason in settings.not_churn}, self.table["reason"]
        other = [reason for reason in reasons.dropna().unique() if _gist(reason) in listed]
        if any(mentions(reason, "death") for reason in settings.not_churn):
            other += [reason for reason in reasons.dropna().unique() if mentions(reason, "death")]
        return ~reasons.isin(other)

    def churned(
        self, keys: pd.Series, as_of: date, settings: LabelSettings, closed: pd.Series | None = None
    ) -> NDArray[np.float64]:
        """Only a closure is churn: vanishing is not. It is missing for those who were `closed` already.

        By default those are all who have a closure by then.
        """
        days = self.table["closed_on"].dt.normalize()
        within = (days > pd.Timestamp(as_of)) & (days <= pd.Timestamp(labels_due(as_of, settings)))
        first_month = self.table[KEY][within & (days <= pd.Timestamp(add_months(as_of, 1)))]
        if TELLING <= len(first_month) <= len(keys) / 5 and not is_among(keys, first_month).any():
            raise Refused(
                f"None of the {len(first_month):,} accounts closed in the month after {as_of} is in that "
                "day's extract. Check that the closures files have the same key as the extracts."
            )
        left = is_among(keys, self.table[KEY][within & self.is_churn(settings)])
        return np.where(self.last_closed(keys, as_of).notna() if closed is None else closed, np.nan, left)


def labels_due(as_of: date, settings: LabelSettings) -> date:
    return add_months(as_of, settings.horizon_months)


def explain_missing_labels(oldest: date, known_until: date | None, settings: LabelSettings) -> str:
    due = labels_due(oldest, settings)
    needed = f"{count(settings.horizon_months, 'month')} of closures after an extract"
    if known_until is None:
        return (
            f"No extract has labels yet. Training needs a label column with both outcomes, or {needed}: "
            f"add a file such as closures_{due}.csv with the key and the closing date."
        )
    if due <= known_until:
        return (
            f"Training needs {needed} with no gap, and the closures files have gaps. "
            "Add the months that are missing, or one file with all of them."
        )
    more = count(max(months_between(known_until, due), 1), "more month")
    return (
        f"Too little history: training needs {needed}. The oldest extract is of {oldest} and closures are "
        f"known up to {known_until}, so {more} of history must come first (closures up to {due})."
    )


def _gist(reason: str) -> str:
    return "".join(words(reason.lower()))
