"""Bands, and pairs of bands, whose customers leave far more often than chance explains."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from scipy.stats import beta

from churnwatch.profile.columns import Column
from churnwatch.profile.groups import Group, Outcomes

PAIRED_COLUMNS = 10
MOST_SINGLES, MOST_PAIRS = 6, 4
# A segment's odds of leaving are at least this many times those that it is compared with.
ODDS = 2
# The chance that any segment is shown by luck.
FALSE_ALARM = 0.01


def find_segments(columns: Sequence[Column], outcomes: Outcomes) -> list[Group]:
    """`columns` come with the strongest first. A pair must stand out from each of its two bands."""
    overall = outcomes.churn
    singles = [
        (replace(group, label=_label(column, code)), overall)
        for column in columns
        for code, group in column.groups.items()
    ]
    pairs = []
    for first, second in combinations(columns[:PAIRED_COLUMNS], 2):
        cells = list(product(range(len(first.bands.labels)), range(len(second.bands.labels))))
        codes = first.bands.codes.astype(np.intp) * len(second.bands.labels) + second.bands.codes
        labels = [f"{_label(first, one)}, and {_label(second, other)}" for one, other in cells]
        for code, group in outcomes.groups(codes, labels).items():
            one, other = cells[code]
            pairs.append((group, max(overall, first.groups[one].churn, second.groups[other].churn)))
    return _clearest(singles)[:MOST_SINGLES] + _clearest(pairs)[:MOST_PAIRS]


def _clearest(candidates: list[tuple[Group, float]]) -> list[Group]:
    """Ranked by the least churn that their counts allow, given how many groups were looked at."""
    if not candidates:
        return []
    size, churn, usual = np.array([(group.evidence, group.churn, rate) for group, rate in candidates]).T
    least = np.nan_to_num(beta.ppf(FALSE_ALARM / 2 / len(candidates), size * churn, size * (1 - churn) + 1))
    stands_out = (least > usual) & (churn * (1 - usual) >= ODDS * usual * (1 - churn))
    return [candidates[place][0] for place in np.argsort(-least, kind="stable") if stands_out[place]]


def _label(column: Column, code: int) -> str:
    return f"{column.name} is {column.bands.labels[code]}"
