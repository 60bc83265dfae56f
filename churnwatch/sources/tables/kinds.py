"""Telling what the bank posts from what its customers do."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from churnwatch.sources.tables.staging import DayCount
from churnwatch.vocabulary import mentions

BANKS_DAYS = 3  # the bank posts on this many days of a month at most


def is_posted_by_bank(of_kind: Sequence[DayCount], of_all: Sequence[DayCount]) -> bool:
    """By its name; or, in any language, as small amounts that everyone gets on the same day."""
    if mentions(of_kind[0].kind, "by_bank"):
        return True
    days: Counter[int] = Counter()
    for count in of_kind:
        days[(count.day + timedelta(1)).day] += count.events  # every month's last day is then the same
    is_on_set_days = sum(events for _, events in days.most_common(BANKS_DAYS)) > 0.9 * days.total()
    return is_on_set_days and 0 < typical_cents(of_kind) < typical_cents(of_all) / 4


def typical_cents(counts: Sequence[DayCount]) -> float:
    """The geometric mean, or 0 without amounts."""
    amounts = sum(count.amounts for count in counts)
    return float(10 ** (sum(count.magnitude for count in counts) / amounts / 1000)) if amounts else 0.0
