"""Going down the queue until the calls, the budget or each adviser's places run out."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.control.arms import LISTED
from churnwatch.retention.groups import adviser_capacities
from churnwatch.retention.prospects import Prospects
from churnwatch.settings.retention import RetentionSettings

# These fill a list even if half are held back.
CUSTOMERS_FOR_A_CALL, SPARE = 3, 200


def shortlist(
    eligible: NDArray[np.intp],
    keys: pd.Series,
    prospects: Prospects,
    held_back: int,
    settings: RetentionSettings,
) -> tuple[NDArray[np.intp], pd.DataFrame]:
    """The eligible positions in order, and the `adviser` and `capacity` of those that a list could reach.

    `held_back` customers are in the control group already.
    """
    depth = CUSTOMERS_FOR_A_CALL * settings.calls + SPARE + held_back
    if prospects.advisers is None:
        queue = _queue(eligible, prospects.gains, keys, depth)
        return queue, pd.DataFrame({"adviser": None, "capacity": settings.calls}, index=queue[:depth])
    queue = _queue(eligible, prospects.gains, keys, len(eligible))
    advisers = prospects.advisers.iloc[queue]
    capacities = advisers.map(adviser_capacities(prospects.advisers, settings)).astype(int)
    in_reach = advisers.groupby(advisers).cumcount() < CUSTOMERS_FOR_A_CALL * capacities + SPARE + held_back
    return queue, pd.DataFrame({"adviser": advisers, "capacity": capacities})[in_reach]


def has_place(candidates: pd.DataFrame, settings: RetentionSettings) -> NDArray[np.bool_]:
    """`candidates` are in order, with arm, cost, adviser and capacity.

    A place depends only on those before, never on the customer's own arm, so the arms stay comparable.
    """
    is_listed = candidates["arm"] == LISTED
    has_room = (
        is_listed.groupby(candidates["adviser"], dropna=False).cumsum() - is_listed < candidates["capacity"]
    )
    calls = is_listed & has_room
    fits = calls.cumsum() - calls < settings.calls
    if settings.budget is not None:
        spent = (candidates["cost"] * calls).cumsum() + candidates["cost"] * ~calls
        fits &= ((spent.round(6) <= settings.budget) | ~has_room).cummin()
    return np.asarray(has_room & fits)


def _queue(
    eligible: NDArray[np.intp], gains: NDArray[np.float64], keys: pd.Series, depth: int
) -> NDArray[np.intp]:
    """Positions by falling gain. Near the top, ties go by key, so the order of the rows changes no list."""
    queue = eligible[np.argsort(-gains[eligible], kind="stable")]
    if len(queue):
        top = queue[: np.count_nonzero(gains[eligible] >= gains[queue[:depth][-1]])]
        ordered = pd.DataFrame({"key": keys.iloc[top], "loss": -gains[top]}).sort_values(["loss", "key"])
        queue[: len(top)] = ordered.index
    return queue
