"""What became of one extract's customers in a later extract."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.dates import add_months, months_between
from churnwatch.keys import KEY, LABEL, is_among
from churnwatch.labels.closures import Closures
from monitoring.validation.roster import Roster, shared_traits, side_by_side

FEWEST_COMPARED = 20
MOST_COMPARED = 2_000
RECOGNISABLE = 0.9  # the likeness of two columns that shows rows to be the same customers


@dataclass(frozen=True)
class Turnover:
    """Shares are of the earlier extract's sample, which is looked for in all of the later extract."""

    before: Roster
    after: Roster
    closures: Closures | None

    @property
    def months(self) -> int:
        return max(months_between(self.before.as_of, self.after.as_of), 1)

    @property
    def has_whole_closures(self) -> bool:
        return self.closures is not None and self.closures.is_whole(self.before.as_of, self.after.as_of)

    @cached_property
    def absent(self) -> NDArray[np.bool_]:
        sought, keys = self.before.sample[KEY], self.after.keys()
        return ~is_among(sought, keys[is_among(keys, sought)])  # so that the hash table stays small

    @cached_property
    def known_to_leave(self) -> NDArray[np.bool_]:
        """By their label, or by a closure, which may be booked some days after they drop out."""
        rows = self.before.sample
        left = np.asarray(rows[LABEL] == 1)
        if self.closures is None:
            return left
        closed = self.closures.last_closed(rows[KEY], add_months(self.after.as_of, 1))
        return np.asarray(left | closed.notna())

    @property
    def vanished(self) -> float:
        return float(np.mean(self.absent & ~self.known_to_leave))

    @property
    def unreplaced(self) -> float:
        """The fall in rows that known leavers don't explain."""
        fall = 1 - self.after.summary.rows / self.before.summary.rows
        return fall - float(np.mean(self.absent & self.known_to_leave))

    @property
    def lost_tail(self) -> int:
        """How many of the earlier file's last customers have all vanished."""
        present = ~self.absent[~self.known_to_leave]
        return int(np.argmax(present[::-1])) if present.any() else 0

    @cached_property
    def likeness(self) -> pd.Series[float]:
        return _likeness(*side_by_side(self.before.sample, self.after.sample))

    @property
    def has_rewritten_keys(self) -> bool:
        """Whether absent customers are there after all, under keys with the same digits."""
        if self.absent.sum() < FEWEST_COMPARED:
            return False
        before, after = self.before.sample, self.after.sample
        sides = before[self.absent], after[~is_among(after[KEY], before[KEY])]
        digits = (rows.assign(**{KEY: rows[KEY].str.replace(r"\D", "", regex=True)}) for rows in sides)
        return bool((_likeness(*side_by_side(*digits)) >= RECOGNISABLE).sum() >= 2)


def _likeness(before: pd.DataFrame, after: pd.DataFrame) -> pd.Series[float]:
    """For each column that varies, from 0 for strangers to 1 where each keeps their value or rank."""
    before, after, likeness = before[:MOST_COMPARED], after[:MOST_COMPARED], {}
    for column in shared_traits(before, after):
        known = before[column].notna() & after[column].notna()
        old, new = before[column][known], after[column][known]
        if known.sum() < FEWEST_COMPARED or min(old.nunique(), new.nunique()) < 2:
            continue
        if pd.api.types.is_numeric_dtype(old):
            likeness[column] = old.rank().corr(new.rank())
        else:
            old, new = (side.astype("str").str.casefold() for side in (old, new))
            by_luck = (old.value_counts(normalize=True) * new.value_counts(normalize=True)).sum()
            likeness[column] = ((old == new).mean() - by_luck) / max(1 - by_luck, 1e-9)
    return pd.Series(likeness, dtype=float)
