"""One column's distribution, and how churn varies over it."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import chi2_contingency

from churnwatch.profile.bands import ProfileBands
from churnwatch.profile.groups import Group, Outcomes


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    freedom: int
    p_value: float
    # Cramér's V: from 0, when every band leaves alike, to 1.
    strength: float


@dataclass(frozen=True)
class Column:
    name: str
    bands: ProfileBands
    groups: dict[int, Group]
    missing: int
    # None for a column with one band, or when all of its bands have one outcome.
    test: ChiSquare | None

    @property
    def strength(self) -> float:
        return self.test.strength if self.test else 0.0


def describe_column(name: str, bands: ProfileBands, outcomes: Outcomes) -> Column:
    groups = outcomes.groups(bands.codes, bands.labels)
    missing = int((bands.codes == len(bands.labels) - 1).sum())
    return Column(name, bands, groups, missing, _chi_square(list(groups.values())))


def _chi_square(groups: list[Group]) -> ChiSquare | None:
    table = np.array([[group.evidence * group.churn, group.evidence * (1 - group.churn)] for group in groups])
    if len(table) < 2 or not table.sum(axis=0).all():
        return None
    statistic, p_value, freedom, _ = chi2_contingency(table, correction=False)
    return ChiSquare(float(statistic), int(freedom), float(p_value), float(np.sqrt(statistic / table.sum())))
