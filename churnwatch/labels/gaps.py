"""Spells for which the closures files have far too few closures to be whole."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from math import sqrt

import pandas as pd

from churnwatch.dates import DAYS_IN_MONTH

TELLING = 9  # closures in a usual month. With fewer, a month without any may be chance
NEARBY_MONTHS = 7
LONGEST_SILENCE = 14  # days, as over holidays
SILENT_CLOSURES = 14  # expected in a silence that is no chance


@dataclass(frozen=True, order=True)
class Gap:
    first: date
    last: date


def find_gaps(closed_on: pd.Series, complete_until: date) -> list[Gap]:
    """Missing months, a file that was sent again under a new date, and the time before the first file."""
    days = closed_on.dt.normalize()
    days = days[days <= pd.Timestamp(complete_until)]
    months = days.dt.to_period("M").value_counts()
    usual = months[months > 2].median()  # a stray late posting makes no month
    if not usual >= TELLING:
        return []

    def usual_around(month: pd.Period) -> float:
        """A bank that had fewer closures in its early months has no gap there."""
        nearest = sorted(months.index[months > 2], key=lambda other: abs((other - month).n))[:NEARBY_MONTHS]
        return float(min(usual, months[nearest].median()))

    gaps = [Gap(date.min, months.index.min().start_time.date() - timedelta(1))]
    for month in pd.period_range(months.index.min(), complete_until, freq="M"):
        expected = usual_around(month)
        fewest = max(min(expected / 4, expected - 4 * sqrt(expected)), 1)
        if months.get(month, 0) < fewest and month.end_time.date() <= complete_until:
            gaps.append(Gap(month.start_time.date(), month.end_time.date()))
    if days.dt.day.nunique() > LONGEST_SILENCE:  # else they are booked on set days, such as a month's last
        busy = [*sorted(day.date() for day in days.unique()), complete_until + timedelta(1)]
        for before, after in pairwise(busy):
            silence = Gap(before + timedelta(1), after - timedelta(1))
            is_found = any(silence.first <= gap.first and gap.last <= silence.last for gap in gaps)
            length = (after - before).days
            if length <= LONGEST_SILENCE or is_found:
                continue
            if usual_around(pd.Period(before, "M")) * length / DAYS_IN_MONTH > SILENT_CLOSURES:
                gaps.append(silence)
    return _joined(sorted(gaps))


def _joined(gaps: list[Gap]) -> list[Gap]:
    joined = gaps[:1]
    for gap in gaps[1:]:
        if gap.first <= joined[-1].last + timedelta(1):
            joined[-1] = Gap(joined[-1].first, max(joined[-1].last, gap.last))
        else:
            joined.append(gap)
    return joined
