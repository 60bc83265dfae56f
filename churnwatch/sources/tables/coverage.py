"""Find the months whose events have left the inbox. Without this check they would read as inactivity."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from pydantic import BaseModel

from churnwatch.dates import month_end
from churnwatch.sources.tables.staging import Piece

# A day is lost when it has less than this share of the events that a removed delivery gave it.
MIN_REMAINING_SHARE = 0.25
# Fewer can be corrections in a newer full dump, unless they are most of the removed delivery.
MIN_LOST_EVENTS = 10
MAX_LISTED_MONTHS = 12

DayCounts = dict[date, int]


class EventHistory(BaseModel):
    """What earlier runs found in the inbox. It holds counts only."""

    day_counts: dict[str, dict[date, DayCounts]] = {}  # by table, and by the date of the delivery
    broken_months: list[date] = []  # a month can't be judged again once those before it are removed


def count_by_day(pieces: Iterable[Piece]) -> DayCounts:
    counts: Counter[date] = Counter()
    for piece in pieces:
        for count in piece.counts:
            counts[count.day] += count.events
    return dict(counts)


def find_lost_months(removed: DayCounts, present: DayCounts) -> set[date]:
    """Return the month-ends of the events that a `removed` delivery had, and that no other repeats."""
    lost: Counter[date] = Counter()
    for day, event_count in removed.items():
        if present.get(day, 0) < MIN_REMAINING_SHARE * event_count:
            lost[month_end(day.year, day.month)] += event_count
    is_mostly_lost = 2 * lost.total() > sum(removed.values())
    return {month for month, event_count in lost.items() if is_mostly_lost or event_count >= MIN_LOST_EVENTS}


def describe_missing_months(tables_by_month: Mapping[date, Sequence[str]]) -> str:
    """
    >>> print(describe_missing_months({date(2026, 1, 31): ["logins"], date(2026, 2, 28): ["logins"]}))
    The features need events that are no longer in data/inbox: logins of January 2026, February 2026.
    """
    names = dict.fromkeys(name for tables in tables_by_month.values() for name in tables)
    months = [f"{month:%B %Y}" for month in sorted(tables_by_month)]
    if len(months) > MAX_LISTED_MONTHS:
        months = [f"{len(months)} months from {months[0]} to {months[-1]}"]
    events = f"{', '.join(names)} of {', '.join(months)}"
    return f"The features need events that are no longer in data/inbox: {events}."
