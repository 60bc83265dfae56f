"""Everything that a profile says about a table."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from churnwatch.keys import LABEL, WEIGHT
from churnwatch.profile.bands import cut
from churnwatch.profile.columns import Column, describe_column
from churnwatch.profile.dormancy import dormant_groups
from churnwatch.profile.groups import MIN_CUSTOMERS, Group, Outcomes
from churnwatch.profile.segments import find_segments
from churnwatch.settings.columns import ColumnSettings

# Correlations cost rows times the square of the columns, so they come from a sample of this many cells.
CORRELATED_CELLS = 2_000_000


@dataclass(frozen=True)
class Profile:
    customers: int
    leavers: int
    churn: float
    # The most strongly tied to churn first.
    columns: list[Column]
    # Pearson's, between the number columns in that order, after the label.
    correlations: pd.DataFrame
    correlated_rows: int
    dormant: list[Group]
    segments: list[Group]


def describe(rows: pd.DataFrame, roles: ColumnSettings, protected: Collection[str] = ()) -> Profile:
    """`rows` has each customer once, with a label and a weight. No segment rests on a `protected` column."""
    outcomes = Outcomes(rows[LABEL].to_numpy(float), rows[WEIGHT].to_numpy(float))
    columns = [describe_column(name, cut(rows[name]), outcomes) for name in roles.inputs]
    columns.sort(key=lambda column: -column.strength)
    numbers = [LABEL, *(c.name for c in columns if c.name in roles.number_inputs and c.test)]
    size = min(len(rows), CORRELATED_CELLS // len(numbers))
    sample = rows[numbers].iloc[np.random.default_rng(0).choice(len(rows), size, replace=False)]
    return Profile(
        customers=len(rows),
        leavers=int(outcomes.churned.sum()),
        churn=outcomes.churn,
        columns=columns,
        correlations=sample.corr(min_periods=MIN_CUSTOMERS),
        correlated_rows=size,
        dormant=dormant_groups(rows, roles, outcomes),
        segments=find_segments([column for column in columns if column.name not in protected], outcomes),
    )
