"""From when to when the events reach."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from statistics import median

from churnwatch.dates import month_end
from churnwatch.sources.tables.checks import HOLIDAYS
from churnwatch.sources.tables.staging import DayCount

STRAY_SHARE = 0.01  # of a usual month's events: fewer are slips in a date


def span_of(counts: Sequence[DayCount], today: date) -> tuple[date, date]:
    """The first month's last day, and the last day. A month that lacks only a weekend is whole."""
    months: Counter[date] = Counter()
    for count in counts:
        months[month_end(count.day.year, count.day.month)] += count.events
    # The busiest, so that many stray months don't make a stray one usual.
    usual = median(sorted(months.values(), reverse=True)[:12])
    real = [month for month, events in months.items() if events >= STRAY_SHARE * usual]
    last = min(max(count.day for count in counts if count.day <= max(real)), today)
    end = month_end(last.year, last.month)
    return min(real), end if (end - last).days <= HOLIDAYS and end <= today else last
