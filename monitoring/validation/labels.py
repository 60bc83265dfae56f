"""Labels that can't be this extract's outcomes, going by those of earlier extracts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np
import pandas as pd

from churnwatch.keys import LABEL
from churnwatch.sources.extracts import Summary
from monitoring.findings import percent
from monitoring.validation.chance import beyond_chance
from monitoring.validation.links import LUCK, Links
from monitoring.validation.roster import Roster, side_by_side

LOPSIDED = 0.35  # nearer to a half, a mirrored churn rate says nothing
PARTLY = 0.6  # of the leavers that were to be expected
EXPECTED_LEAVERS = 25  # in a part of the file that has none
STRETCHES = 10


@dataclass(frozen=True)
class LabelCheck:
    """Each check gives a cause, or None. `earlier` are labelled extracts, oldest first."""

    label: str
    now: Roster
    earlier: Sequence[Roster]
    known_churn: float | None  # the champion's, for when its extracts are gone
    max_null_rise: float

    def cause(self) -> str | None:
        if not self.earlier:
            return self._flipped() if self.known_churn else None
        return (
            self._gaps()
            or self._flipped()
            or self._partly_flipped()
            or self._too_few()
            or self._copied()
            or self._misplaced()
        )

    def _gaps(self) -> str | None:
        share, usual = _empty_share(self.now.summary), max(_empty_share(e.summary) for e in self.earlier)
        if share > usual + self.max_null_rise:
            return (
                f"{self.label} is empty for {percent(share)} of customers, up from {percent(usual)}, so the "
                "labels seem only partly filled in. Send them whole, or leave the column out."
            )
        return None

    def _flipped(self) -> str | None:
        rate, rows = _churn(self.now.summary), _outcomes(self.now.summary)
        usual = _churn(self.earlier[-1].summary) if self.earlier else self.known_churn or 0
        if min(usual, 1 - usual) <= LOPSIDED:
            flipped = _mirrors(rate, usual) and beyond_chance(rate, rows, usual, rows)
        else:
            flipped = abs(rate - (1 - usual)) < 0.1 and bool(self.earlier) and self._links.have_turned_round()
        if not flipped:
            return None
        return (
            f"The two values of {self.label} look swapped: it says that {percent(rate)} of customers left, "
            f"where {percent(1 - usual)} used to stay."
        )

    def _partly_flipped(self) -> str | None:
        """As when files from two systems are joined."""
        before, after = self._links.before, self._links.after
        usual = _churn(self.earlier[-1].summary)
        stretch = pd.Series(np.linspace(0, STRETCHES, len(after.left), endpoint=False), after.left.index) // 1
        mirrored = stretch.map({at: _mirrors(left.mean(), usual) for at, left in after.left.groupby(stretch)})
        parts = {f"in about {percent(mirrored.mean())} of the file": (mirrored, usual)}
        for name in self._links.categories:
            parts[f"where {name}"] = after.signals[name], before.left[before.signals[name]].mean()
        for where, (rows, was) in parts.items():
            rate = after.left[rows].mean()
            if _mirrors(rate, was) and self._links.have_turned_round_among(rows):
                return (
                    f"The two values of {self.label} look swapped {where}: it says that {percent(rate)} of "
                    f"those customers left, and {percent(1 - was)} used to stay."
                )
        return None

    def _too_few(self) -> str | None:
        rate, rows = _churn(self.now.summary), _outcomes(self.now.summary)
        usual = min(_churn(each.summary) for each in self.earlier)
        outcomes = self.now.sample[LABEL].dropna().to_numpy()
        stayers_in_a_row = np.diff(np.flatnonzero(outcomes), prepend=-1, append=len(outcomes)).max() - 1
        # A file that is sorted by its label has such a stretch too, but all of its leavers.
        if stayers_in_a_row * usual > EXPECTED_LEAVERS and rate < usual - LUCK * sqrt(2 * usual / rows):
            sign = f"nobody left in a stretch of {percent(stayers_in_a_row / len(outcomes))} of the file"
        elif category := self._category_without_leavers():
            sign = f"nobody left where {category}"
        elif rate < PARTLY * usual and beyond_chance(rate, rows, usual, rows):
            if rate >= PARTLY * self._links.risks.mean():  # other customers rightly give another rate
                return None
            sign = f"only {rate:.1%} of customers left"
        else:
            return None
        return (
            f"{self.label} says that {sign}, although {usual:.1%} of all customers used to, so the labels "
            "seem only partly filled in. Send them when all outcomes are known."
        )

    def _category_without_leavers(self) -> str | None:
        """While the other customers leave as they did."""
        before, after = self._links.before, self._links.after
        for name in self._links.categories:
            (was, rest_was), (now, rest) = (
                (side.left[side.signals[name]], side.left[~side.signals[name]]) for side in (before, after)
            )
            if (
                not now.any()
                and was.mean() * min(len(was), len(now)) > EXPECTED_LEAVERS
                and not beyond_chance(rest.mean(), len(rest), rest_was.mean(), len(rest_was))
            ):
                return name
        return None

    def _copied(self) -> str | None:
        """Only where labels have been seen to change from one extract to the next."""
        if len(self.earlier) < 2:
            return None
        usual = _new_leavers(*self.earlier[-2:])
        for then in (each for each in self.earlier if each.as_of < self.now.as_of and usual.any()):
            new = _new_leavers(then, self.now)
            if not new.any() and beyond_chance(0, len(new), usual.mean(), len(usual)):
                return f"{self.label} has no leaver that it lacked on {then.as_of}, so it seems to be stale."
        return None

    def _misplaced(self) -> str | None:
        if self._links.are_lost():
            return (
                f"{self.label} no longer goes with anything that is known of the customers, so it seems to "
                "belong to other rows or another month."
            )
        return None

    @cached_property
    def _links(self) -> Links:
        return Links.between(self.earlier[-1], self.now)


def _mirrors(rate: float, usual: float) -> bool:
    return abs(rate - (1 - usual)) < abs(1 - 2 * usual) / 4


def _outcomes(summary: Summary) -> int:
    return summary.churners + summary.stayers


def _churn(summary: Summary) -> float:
    return summary.churners / _outcomes(summary)


def _empty_share(summary: Summary) -> float:
    return 1 - (_outcomes(summary) + summary.unknown_labels) / summary.rows


def _new_leavers(before: Roster, after: Roster) -> pd.Series[bool]:
    """For each of the earlier extract's stayers who is in both."""
    old, new = side_by_side(before.sample, after.sample)
    return new[LABEL][old[LABEL] == 0].dropna() == 1
