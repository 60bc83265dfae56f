"""Silence: who has no activity of their own, and for how long. The silent may come back."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.dates import add_months
from churnwatch.keys import KEY


@dataclass(frozen=True)
class Dormancy:
    """`active` has a row for each customer, by key, and a column for each month's last day."""

    active: pd.DataFrame

    def active_between(self, after: date, until: date) -> pd.Series:
        return self._keys(self._is_active(after, until))

    def dormant_on(self, day: date, months: int) -> pd.Series:
        """The keys of those who were active once, and not in these last months."""
        return self._keys(self._is_active(date.min, day) & ~self._is_active(add_months(day, -months), day))

    def onsets(self, months: int) -> pd.DataFrame:
        """The key, and as `closed_on` the day, each time that a silence reached this length."""
        customers, ends = self._silences(months)
        days = pd.to_datetime(self.active.columns).as_unit("us")
        return pd.DataFrame({KEY: self.active.index[customers], "closed_on": days[ends]})

    def returns_after(self, silent_months: int, within_months: int) -> tuple[int, int]:
        """How many silences reached this length, and how many of them ended in the months after."""
        customers, ends = self._silences(silent_months)
        is_followed = ends + within_months < self.active.shape[1]
        following = ends[is_followed, None] + np.arange(1, within_months + 1)
        returned = self.active.to_numpy()[customers[is_followed, None], following].any(axis=1)
        return len(returned), int(returned.sum())

    def _silences(self, months: int) -> tuple[np.ndarray, np.ndarray]:
        """The customer's number and the month's, wherever that many silent months follow an active one."""
        active = self.active.to_numpy(bool)
        starts = max(active.shape[1] - months, 0)
        falls_silent = active[:, :starts].copy()
        for later in range(1, months + 1):
            falls_silent &= ~active[:, later : later + starts]
        customers, last_active = np.nonzero(falls_silent)
        return customers, last_active + months

    def _is_active(self, after: date, until: date) -> np.ndarray:
        months = [month for month in self.active if after < month <= until]
        return np.asarray(self.active[months].to_numpy(bool).any(axis=1))

    def _keys(self, chosen: np.ndarray) -> pd.Series:
        return pd.Series(self.active.index[chosen])
