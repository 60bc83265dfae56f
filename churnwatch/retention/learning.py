"""What the finished draws teach the next list: the save rate, and whether to rank by uplift."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import BaseModel

from churnwatch.control.arms import HELD_BACK, LISTED
from churnwatch.retention.effect import Estimate, arm_weights
from churnwatch.settings.retention import RetentionSettings

if TYPE_CHECKING:
    from churnwatch.retention.uplift import OfferEffects

# How far the assumed rate may well be out, on the logarithm of the share that a call fails to keep.
ASSUMED_SPREAD = 0.15
LOWEST_SAVE_RATE = 0.02  # at 0 nobody would be listed again, and nothing more learned
FEWEST_FOR_UPLIFT = 60  # held back, leavers and stayers, each
REMEMBERED = pd.Timedelta(days=3 * 365)  # offers and customers change


class Lesson(BaseModel):
    save_rate: float
    draws: int = 0
    evidence_share: float = 0  # of the save rate; the rest is the assumed rate
    # What uplift gained over risk and value for each call, on draws that it had not seen: a 99% interval.
    advantage: Estimate | None = None
    by_uplift: bool = False

    def sentences(self) -> list[str]:
        if self.advantage is None:
            ranking = "by risk and value: too few draws have finished to try an uplift model"
        else:
            verb = "beat" if self.advantage.low > 0 else "did not clearly beat"
            if self.by_uplift and self.advantage.low <= 0:
                verb = "won an earlier trial, and is still ahead of"
            ranking = (
                f"by {'uplift' if self.by_uplift else 'risk and value'}: on {self.draws:,} draws that it had "
                f"not seen, the uplift model {verb} risk and value (difference for each call: 99% interval "
                f"{self.advantage.low:,.0f} to {self.advantage.high:,.0f})"
            )
        source = "is assumed, and not yet measured"
        if self.evidence_share:
            source = f"replaces the assumed one, and rests {self.evidence_share:.0%} on the control groups"
        return [f"The list is ranked {ranking}.", f"Its save rate of {self.save_rate:.0%} {source}."]


@dataclass(frozen=True)
class Learned:
    lesson: Lesson
    effects: OfferEffects | None = None  # only while uplift is in use


def learn(
    draws: pd.DataFrame,
    features_of: Callable[[pd.DataFrame], pd.DataFrame],
    settings: RetentionSettings,
    *,
    was_by_uplift: bool = False,
) -> Learned:
    """Uplift goes live when it clearly wins, and stays while it is ahead.

    `draws` are followed. `features_of` gives what was known when they were drawn, for those that it can.
    """
    finished = draws[draws["is_over"]]
    finished = finished[finished["drawn_on"] > finished["drawn_on"].max() - REMEMBERED]
    if finished["arm"].nunique() < 2:
        return Learned(Lesson(save_rate=settings.save_rate))
    lesson = _measure_save_rate(finished, settings.save_rate)
    if not _is_enough(finished):
        return Learned(lesson)
    features = features_of(finished)
    finished = finished.loc[features.index]
    if not _is_enough(finished):
        return Learned(lesson)
    from churnwatch.retention.uplift import OfferEffects, advantage_of_uplift  # slow to import

    advantage = advantage_of_uplift(finished, features, lesson.save_rate, settings)
    wins = (advantage.value if was_by_uplift else advantage.low) > 0
    lesson = lesson.model_copy(update={"draws": len(finished), "advantage": advantage, "by_uplift": wins})
    return Learned(lesson, OfferEffects(finished, features) if wins else None)


def _measure_save_rate(draws: pd.DataFrame, assumed: float) -> Lesson:
    """The assumed and the measured rate, each weighted by its precision."""
    rates, variance = [], 0.0
    for weights in arm_weights(draws["arm"] == LISTED, draws["control_share"]):
        size = 1 / (weights @ weights)
        leavers = size * (weights @ draws["left"]) + 0.5  # never 0
        rates.append(leavers / (size + 0.5))
        variance += 1 / leavers
    calls = draws["calls"][draws["arm"] == LISTED].mean()  # a second call is a second chance
    share = ASSUMED_SPREAD**2 / (ASSUMED_SPREAD**2 + variance / calls**2)
    lost = (rates[0] / rates[1]) ** (share / calls) * max(1 - assumed, LOWEST_SAVE_RATE) ** (1 - share)
    return Lesson(save_rate=max(1 - lost, LOWEST_SAVE_RATE), draws=len(draws), evidence_share=share)


def _is_enough(draws: pd.DataFrame) -> bool:
    kinds = [draws["arm"] == HELD_BACK, draws["arm"] == LISTED, draws["left"], ~draws["left"]]
    return bool(np.sum(kinds, axis=1).min() >= FEWEST_FOR_UPLIFT)
