"""Whether a month of events is broken, judged by the sound months before it.

Each of these faults would otherwise look like customers who go quiet, or who spend a hundred times more.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from statistics import median

from churnwatch.reading import fold
from churnwatch.settings.tables import EventTable
from churnwatch.sources.tables.digests import Reach
from churnwatch.sources.tables.staging import DayCount

COMPARED_MONTHS = 3
TELLING = 30  # fewer events than this prove nothing by their absence
QUIET_SHARE = 0.1  # of a usual day's events
HOLIDAYS = 3  # quiet days that may come on top of the usual weekend
SILENT_SHARE = 0.2  # of the leanest month's events
OTHER_UNIT = 1.0  # the typical amount moves by this many powers of ten
MOST_UNMATCHED = 0.2
UNMATCHED_RISE = 0.02
STEADY = 1.15  # months that differ by less than this show what to expect of the next
VOLUME_JUMP = 1.8
CUSTOMER_FALL = 0.8


@dataclass(frozen=True)
class MonthOfEvents:
    table: EventTable
    end: date
    counts: Sequence[DayCount]
    reach: Reach

    @cached_property
    def events(self) -> int:
        return sum(count.events for count in self.counts)

    @cached_property
    def kinds(self) -> dict[str, list[DayCount]]:
        kinds: dict[str, list[DayCount]] = {}
        for count in self.counts:
            kinds.setdefault(fold(count.kind), []).append(count)
        return kinds

    @cached_property
    def own_by_day(self) -> Counter[date]:
        days: Counter[date] = Counter()
        for kind in self.kinds.keys() - set(map(fold, self.table.by_bank)):
            for count in self.kinds[kind]:
                days[count.day] += count.events
        return days

    @property
    def unmatched(self) -> float:
        return self.reach.unmatched_events / max(self.events, 1)

    def total(self, kind: str, what: str) -> int:
        return sum(getattr(count, what) for count in self.kinds.get(kind, ()))


def find_faults(month: MonthOfEvents, sound: Sequence[MonthOfEvents]) -> list[str]:
    before = sound[-COMPARED_MONTHS:]
    causes = list(_unmatched(month, before))
    if before and not causes:
        causes = [*_missing_days(month, before)] or [*_silent_kinds(month, before)]
        causes = causes or [*_other_volume(month, before)]
        causes += list(_other_amounts(month, before))[:1]
    return [f"{month.table.name}, {month.end:%B %Y}: {cause}" for cause in causes]


def _unmatched(month: MonthOfEvents, before: Sequence[MonthOfEvents]) -> Iterator[str]:
    # Where some keys were always blank, their share wanders more.
    limit = 2 * max(other.unmatched for other in before) + UNMATCHED_RISE if before else MOST_UNMATCHED
    if month.unmatched > limit and month.reach.unmatched_events >= TELLING:
        what = "is blank or not among the accounts" if month.table.account else "is blank"
        yield f"in {month.unmatched:.0%} of the rows, {month.table.holder} {what}."


def _missing_days(month: MonthOfEvents, before: Sequence[MonthOfEvents]) -> Iterator[str]:
    usual_day = min(median(other.own_by_day[day] for day in _days(other)) for other in before)
    quiet_below = QUIET_SHARE * usual_day
    weekend = median(len(_longest_quiet([other], quiet_below)) for other in before)
    adjoining = [other for other in before if other.end == _days(month)[0] - timedelta(1)]
    quiet = _longest_quiet([*adjoining, month], quiet_below)
    if len(quiet) > weekend + HOLIDAYS and len(quiet) * usual_day >= TELLING:
        yield f"next to no events from {quiet[0]} to {quiet[-1]}, where a day usually has {usual_day:,.0f}."


def _silent_kinds(month: MonthOfEvents, before: Sequence[MonthOfEvents]) -> Iterator[str]:
    for kind, counts in before[-1].kinds.items():
        # Interest may be posted only once a quarter.
        if len(before) == 1 and kind in map(fold, month.table.by_bank):
            continue
        usual, now = min(other.total(kind, "events") for other in before), month.total(kind, "events")
        if usual >= TELLING and now < SILENT_SHARE * usual:
            yield f"{now:,} events{_of_kind(counts)}, where a month had at least {usual:,}."


def _other_volume(month: MonthOfEvents, before: Sequence[MonthOfEvents]) -> Iterator[str]:
    customers, now = [other.reach.active_customers for other in before], month.reach.active_customers
    if not (month.table.activity and len(before) > 1 and max(customers) >= 10 * TELLING):
        return
    if max(customers) > STEADY * min(customers):
        return
    if now < CUSTOMER_FALL * min(customers):
        yield f"only {now:,} customers have events, where a month had at least {min(customers):,}."
    elif month.events / now > VOLUME_JUMP * max(o.events / o.reach.active_customers for o in before):
        yield f"{month.events:,} events, against {before[-1].events:,} before. Are rows repeated?"


def _other_amounts(month: MonthOfEvents, before: Sequence[MonthOfEvents]) -> Iterator[str]:
    for kind, counts in month.kinds.items():
        earlier = sum(other.total(kind, "amounts") for other in before)
        events, amounts = month.total(kind, "events"), month.total(kind, "amounts")
        if min(earlier, events) < TELLING:
            continue
        subject = f"{month.table.amount}{_of_kind(counts)}"
        if amounts / events < SILENT_SHARE * earlier / sum(other.total(kind, "events") for other in before):
            yield f"{subject} is nearly always empty or zero."
            continue
        negative, magnitude = (
            month.total(kind, what) / amounts - sum(other.total(kind, what) for other in before) / earlier
            for what in ("negative", "magnitude")
        )
        if abs(magnitude) >= 1000 * OTHER_UNIT:
            size = f"{10 ** abs(magnitude / 1000):,.0f} times {'larger' if magnitude > 0 else 'smaller'}"
            yield f"{subject} is about {size} than before. Is it in another unit, such as cents?"
        elif abs(negative) > 0.5 and kind not in map(fold, month.table.outgoing):
            yield f"{subject} has changed its sign."


def _days(month: MonthOfEvents) -> list[date]:
    return [month.end.replace(day=day + 1) for day in range(month.end.day)]


def _longest_quiet(months: Sequence[MonthOfEvents], quiet_below: float) -> list[date]:
    """The longest run of quiet days that reaches into the last of the months."""
    longest: list[date] = []
    run: list[date] = []
    for month in months:
        for day in _days(month):
            run = [*run, day] if month.own_by_day[day] < quiet_below else []
            if month is months[-1] and len(run) > len(longest):
                longest = run
    return longest


def _of_kind(counts: Sequence[DayCount]) -> str:
    return f" of the kind '{counts[0].kind}'" if counts[0].kind else ""
