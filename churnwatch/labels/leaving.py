"""Labels from raw tables: who closed their last account, went silent, or did either."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.dates import add_months
from churnwatch.keys import KEY, is_among, positions
from churnwatch.labels.closures import Closures, labels_due
from churnwatch.labels.definition import define_leaving
from churnwatch.labels.dormancy import Dormancy
from churnwatch.labels.gaps import Gap
from churnwatch.reading import fold
from churnwatch.settings.history import LabelSettings
from churnwatch.settings.tables import TableSettings
from churnwatch.wording import count


def is_open(holdings: pd.DataFrame, as_of: date) -> pd.Series:
    day = pd.Timestamp(as_of)
    return ~(holdings["opened"] > day) & ~(holdings["closed"] <= day)


def is_decisive(holdings: pd.DataFrame, tables: TableSettings) -> pd.Series:
    """Which accounts make someone a customer."""
    if tables.churn == "dormant" or not tables.main_products:
        return pd.Series(True, holdings.index)
    main, products = set(map(fold, tables.main_products)), holdings["product"]
    return products.isin([product for product in products.dropna().unique() if fold(product) in main])


def last_closures(holdings: pd.DataFrame, day: date) -> pd.DataFrame:
    """The key, `closed_on` and `reason` of the last account, for those with none open on that day."""
    closed = holdings[holdings["closed"] <= pd.Timestamp(day)]
    theirs = holdings[is_among(holdings[KEY], closed[KEY])]
    closed = closed[~is_among(closed[KEY], theirs[KEY][is_open(theirs, day)])]
    last = closed.sort_values(["closed", "reason"], na_position="first").drop_duplicates(KEY, keep="last")
    return last.rename(columns={"closed": "closed_on"})[[KEY, "closed_on", "reason"]]


def departures(
    holdings: pd.DataFrame, dormancy: Dormancy, until: date, tables: TableSettings, horizon: int
) -> pd.DataFrame:
    """Closures, and silences on the day that they reach the horizon. The closed are silent too."""
    closures = last_closures(holdings, until)
    if tables.churn == "closed":
        return closures
    silences = dormancy.onsets(horizon)
    closed_on = closures["closed_on"].reset_index(drop=True).reindex(positions(silences[KEY], closures[KEY]))
    return pd.concat(
        [closures, silences[~(closed_on.to_numpy() <= silences["closed_on"])]], ignore_index=True
    )


@dataclass(frozen=True)
class Leaving(Closures):
    """`table` has the `departures`. Labels come from the accounts and the activity themselves."""

    tables: TableSettings
    horizon: int
    holdings: pd.DataFrame  # the decisive ones
    accounts_until: date  # later closing dates are plans
    dormancy: Dormancy
    broken: Sequence[date]  # months whose events can't be trusted

    @cached_property
    def gaps(self) -> list[Gap]:
        """A gap in the events would pass for silence."""
        return [] if self.tables.churn == "closed" else [Gap(end.replace(day=1), end) for end in self.broken]

    def describe(self, as_of: date) -> list[str]:
        said = [str(define_leaving(self.tables, self.horizon))]
        if dormant := len(self.dormant_on(as_of)):
            said.append(f"Dormant already, and so neither scored nor listed: {count(dormant, 'customer')}.")
        return said

    def describe_gaps(self, since: date) -> list[str]:
        return [
            f"The events of {gap.last:%B %Y} are broken, so labels that need them wait. Send them again."
            for gap in self.gaps
            if gap.last > since
        ]

    def last_closed(self, keys: pd.Series, day: date) -> pd.Series:
        """Asked about today, it also has those who have gone dormant since they were scored."""
        gone = last_closures(self.holdings, min(day, self.accounts_until))
        if day > self.complete_until >= self.known_since:
            dormant = self.table[is_among(self.table[KEY], self.dormant_on(self.complete_until))]
            gone = pd.concat([gone, dormant])
        return Closures(gone, self.complete_until).last_closed(keys, day)

    def dormant_on(self, day: date) -> pd.Series:
        """Those who are silent but have not closed. Under `closed`, silence is not leaving."""
        silent = self.dormancy.dormant_on(day, self.horizon)
        if self.tables.churn == "closed":
            return silent[:0]
        return silent[~is_among(silent, last_closures(self.holdings, day)[KEY])]

    def churned(
        self, keys: pd.Series, as_of: date, settings: LabelSettings, closed: pd.Series | None = None
    ) -> NDArray[np.float64]:
        """Missing for those who had `closed` already. The dead are silent too, and that is not churn."""
        due = labels_due(as_of, settings)
        closures = Closures(last_closures(self.holdings, due), due)
        closes = is_among(keys, closures.table[KEY])
        silent = ~is_among(keys, self.dormancy.active_between(as_of, add_months(as_of, self.horizon)))
        left = {"closed": closes, "dormant": silent, "either": closes | silent}[self.tables.churn]
        excused = is_among(keys, closures.table[KEY][~closures.is_churn(settings)])
        closed = self.last_closed(keys, as_of).notna() if closed is None else closed
        return np.where(closed, np.nan, left & ~excused)
