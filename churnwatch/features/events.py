"""Features from each customer's monthly totals of events.

They look back twelve months at most, so they stop growing with the log after its first year.
A broken month counts for when a customer was last seen, and for nothing else.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from churnwatch.event_names import HABIT, LOOK_BACK, NEVER, EventFeature
from churnwatch.features.days import Days, Values

MOST_HABIT = 5  # times the usual level; more says nothing new
FADING = 0.8  # a month's weight beside the next one's
REGULAR = 0b111  # three months in a row
ALL_ACTIVITY = ("", "")


@dataclass(frozen=True)
class Totals:
    """One month of all activity, of one table, or of one kind of event."""

    days: Days
    sums: Mapping[str, Values]  # by measure: count, in, out and sum
    days_in: Days | None = None  # on which money came in


Month = Mapping[tuple[str, str], Totals]  # by table and kind


def compute_features(
    features: Iterable[EventFeature], seen: Sequence[Month], sound: Sequence[Month]
) -> dict[str, Values]:
    """Both are oldest first. They end on the features' date, and differ only in broken months."""
    habits = {
        subject: Behaviour(
            [m[subject].days for m in seen[-LOOK_BACK:]], [m[subject] for m in sound[-LOOK_BACK:]]
        )
        for subject in seen[-1]
    }
    return {
        str(feature): habits[feature.table, feature.kind].measure(feature).astype(np.float32, copy=False)
        for feature in features
    }


@dataclass(frozen=True)
class Behaviour:
    """The last months of one subject."""

    seen: Sequence[Days]
    sound: Sequence[Totals]

    def measure(self, feature: EventFeature) -> Values:
        span, newest = feature.span, self.seen[-1]
        match feature.measure:
            case "silence":
                return self.silence
            case "last_days":
                return np.asarray(np.bitwise_count(newest.bits >> (newest.end.day - span)))
            case "months":
                return _sum([days.count > 0 for days in self.seen])
            case "faded_days":
                counts = reversed(self.monthly("days"))
                return _sum([count * np.float32(FADING**age) for age, count in enumerate(counts)])
            case "known":
                return self.known
            case "usual_gap":
                return self.usual_gap
            case "longest_gap":
                return self.longest_gap()
            case "overdue":
                return np.asarray(self.silence / self.usual_gap)
            case "size":
                return np.asarray(_sum(self.monthly("sum")) / np.maximum(_sum(self.monthly("days")), 1))
            case "missed":
                return _missed([month.days for month in self.sound])
            case "missed_in":
                return _missed([month.days_in for month in self.sound if month.days_in])
            case measure if measure.endswith(HABIT):
                return _against_habit(self.monthly(measure.removesuffix(HABIT)), span)
            case measure:
                return _sum(self.monthly(measure)[-span:])

    def monthly(self, measure: str) -> list[Values]:
        return [month.days.count if measure == "days" else month.sums[measure] for month in self.sound]

    @cached_property
    def silence(self) -> Values:
        return self._days_since(reduce(np.maximum, (days.last for days in self.seen)))

    @cached_property
    def known(self) -> Values:
        first = np.zeros_like(self.silence)
        for days in self.seen:
            first += days.first * (first == 0)
        return self._days_since(first)

    @cached_property
    def usual_gap(self) -> Values:
        """The silence so far counts as a gap, so that a customer who came once has one too."""
        active_days = np.maximum(_sum([days.count for days in self.seen]), 1)
        return np.asarray((self.known + 1).astype(np.float32) / active_days)

    def longest_gap(self) -> Values:
        longest, last = np.zeros_like(self.silence), np.zeros_like(self.silence)
        for days in self.seen:
            since_last = (days.first - last - 1) * (last > 0)
            longest = np.maximum(longest, np.maximum(since_last, days.longest_gap))
            last = np.maximum(last, days.last)
        return longest

    def _days_since(self, ordinals: Values) -> Values:
        return np.asarray(np.minimum(self.seen[-1].end.toordinal() - ordinals, NEVER))


def _against_habit(months: Sequence[Values], span: int) -> Values:
    """The mean of the last months, as a share of the mean before them."""
    split = max(len(months) - span, 1)
    recent, usual = _mean(months[split:] or months), _mean(months[:split])
    return np.asarray(
        np.minimum(np.divide(recent, usual, out=np.ones_like(usual), where=usual > 0), MOST_HABIT)
    )


def _missed(months: Sequence[Days]) -> Values:
    """For how many months something has not come, if it came in each of the three before. Else 0."""
    came = np.zeros(len(months[0].bits), np.int32)  # a bit for each month, the newest lowest
    for days in months:
        came = came << 1 | (days.bits != 0)
    missed = np.bitwise_count((came & -came) - 1)
    return np.asarray(missed * (came >> missed & REGULAR == REGULAR))


def _sum(months: Sequence[Values]) -> Values:
    total = np.zeros(len(months[0]), np.float32)
    for values in months:
        total += values
    return total


def _mean(months: Sequence[Values]) -> Values:
    return _sum(months) / len(months)
