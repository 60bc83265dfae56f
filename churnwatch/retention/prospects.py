"""What a call to each customer is expected to bring, with which offer, and from whom."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.control.arms import coins
from churnwatch.keys import KEY, PROBABILITY, VALUE
from churnwatch.retention.groups import SEGMENT, find_column, groups_of
from churnwatch.retention.learning import Learned
from churnwatch.retention.offers import even_chances, is_standing, standing_offers
from churnwatch.settings.retention import RetentionSettings

# Uplift reorders this many lists' worth of customers. Further down, the draws have taught it nothing.
UPLIFT_DEPTH = 12


@dataclass(frozen=True)
class Prospects:
    """A row for each customer."""

    gains: NDArray[np.float64]
    chances: pd.DataFrame  # of each offer
    advisers: pd.Series | None
    segments: pd.Series | None


def by_risk_and_value(
    at_risk: NDArray[np.float64], extract: pd.DataFrame, save_rate: float, settings: RetentionSettings
) -> Prospects:
    """`at_risk` is probability × value. `extract` needs only the columns that the settings name."""
    chances = even_chances(extract, settings)
    segment = settings.segment_column or find_column(extract, SEGMENT)
    return Prospects(
        at_risk * save_rate - (chances @ pd.Series(settings.offer_costs)).to_numpy(),
        chances,
        groups_of(extract, settings.adviser_column, "retention.adviser_column"),
        groups_of(extract, segment, "retention.segment_column"),
    )


def appraise(
    scores: pd.DataFrame,
    extract: pd.DataFrame,
    features_at: Callable[[NDArray[np.intp]], pd.DataFrame],
    learned: Learned,
    running: pd.DataFrame,
    settings: RetentionSettings,
    *,
    as_of: date,
    salt: str,
) -> Prospects:
    """By uplift where it is in use, but for the `explore_share`, who are ranked and drawn for as before.

    A customer with a `running` draw keeps its offer, and is ranked by what that one brings.
    """
    values, save_rate = scores[VALUE].to_numpy(), learned.lesson.save_rate
    usual = by_risk_and_value(scores[PROBABILITY].to_numpy() * values, extract, save_rate, settings)
    if learned.effects is None:
        return usual
    top = pd.Series(usual.gains).nlargest(UPLIFT_DEPTH * settings.calls, keep="all").index.to_numpy()
    gains, chances = usual.gains.copy(), usual.chances.copy()
    even, share = chances.iloc[top].to_numpy(), settings.explore_share
    by_offer = np.where(
        even > 0, learned.effects.gains(features_at(top), values[top], save_rate, settings), -np.inf
    )
    keys = scores[KEY].iloc[top]
    standing = is_standing(standing_offers(keys, running), chances.iloc[top])
    best = np.where(standing.any(axis=1), standing.argmax(axis=1), by_offer.argmax(axis=1))
    explored = coins(keys, as_of, f"{salt}/explore") < share
    gains[top] = np.where(explored, gains[top], by_offer[np.arange(len(top)), best])
    chances.iloc[top] = share * even + (1 - share) * np.eye(even.shape[1])[best]
    return replace(usual, gains=gains, chances=chances)
