"""How the label goes with the columns, in an earlier extract and in a later one."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Self

import numpy as np
import pandas as pd

from churnwatch.keys import LABEL
from monitoring.validation.roster import Roster, shared_traits

MOST_ROWS = 20_000
COMMON_CATEGORY = 0.05
LOST = 0.35  # of the link that labels should have with the columns

# In standard errors of a correlation.
LUCK = 4
CLEAR = 5
UNMISSABLE = 8


@dataclass(frozen=True)
class Outcomes:
    """In the file's order. A number's signal is its rank, and each common category has a flag."""

    signals: pd.DataFrame
    left: pd.Series[float]

    @cached_property
    def correlations(self) -> pd.Series[float]:
        with np.errstate(invalid="ignore", divide="ignore"):  # a constant has none
            return self.signals.astype(float).corrwith(self.left).fillna(0)


@dataclass(frozen=True)
class Links:
    before: Outcomes
    after: Outcomes

    @classmethod
    def between(cls, before: Roster, after: Roster) -> Self:
        sides = [each.sample.dropna(subset=LABEL) for each in (before, after)]
        sides = [rows.sample(min(len(rows), MOST_ROWS), random_state=0).sort_index() for rows in sides]
        both, signals = pd.concat(sides, ignore_index=True), {}
        for column in shared_traits(*sides):
            if pd.api.types.is_numeric_dtype(both[column]):
                signals[column] = both[column].rank(pct=True).fillna(0.5)
            else:
                values = both[column].astype("str")
                shares = values.value_counts(normalize=True)
                common = shares.index[shares >= COMMON_CATEGORY]
                signals |= {f"{column} is {value}": values == value for value in common}
        table, cut = pd.DataFrame(signals, index=both.index), len(sides[0])
        return cls(Outcomes(table[:cut], both[LABEL][:cut]), Outcomes(table[cut:], both[LABEL][cut:]))

    @property
    def categories(self) -> list[str]:
        return list(self.after.signals.select_dtypes(bool))

    @cached_property
    def risks(self) -> pd.Series[float]:
        """Of the later customers, going by the earlier labels."""
        from sklearn.linear_model import LogisticRegression

        before, after = self.before, self.after
        if before.signals.empty or after.signals.empty or before.left.nunique() < 2:
            return pd.Series(0.5, index=after.left.index)
        model = LogisticRegression().fit(before.signals, before.left)
        return pd.Series(model.predict_proba(after.signals)[:, 1], index=after.left.index)

    def are_lost(self) -> bool:
        """Customers who leave for new reasons show new links in place of the old."""
        before, now = self.before.correlations, self.after.correlations
        new = (now.abs() > LUCK * self._error) & ((now * before < 0) | (now.abs() > before.abs()))
        return abs(self._agreement()) < LOST and not new.any()

    def have_turned_round(self) -> bool:
        before, now = self.before.correlations, self.after.correlations
        clear = before.abs() > CLEAR * self._error
        return self._agreement() < -LOST and bool((now[clear] * before[clear] < 0).all())

    def have_turned_round_among(self, rows: pd.Series[bool]) -> bool:
        risks, left = self.risks[rows], self.after.left[rows]
        return min(risks.nunique(), left.nunique()) > 1 and bool(risks.corr(left) * sqrt(len(left)) < -LUCK)

    def _agreement(self) -> float:
        """How well the earlier labels' risks fit: 1 as they should, 0 not at all. 1 if that can't be told."""
        risks, (rows, signals) = self.risks, self.before.signals.shape
        overfit = signals / max(rows, 1)
        due = sqrt(max(risks.var() / (risks.mean() * (1 - risks.mean())) - overfit, 0))
        return float(risks.corr(self.after.left) / due) if due > UNMISSABLE * self._error else 1

    @property
    def _error(self) -> float:
        return 1 / sqrt(max(min(len(self.before.left), len(self.after.left)), 1))
