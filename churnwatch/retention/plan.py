"""Deciding, for every customer, whether they are called this month."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from churnwatch.control.arms import (
    HELD_BACK,
    LISTED,
    as_assignments,
    assign_arms,
    months_after,
    running_draws,
)
from churnwatch.retention.filling import has_place, shortlist
from churnwatch.retention.offers import draw_offers
from churnwatch.retention.prospects import Prospects, by_risk_and_value
from churnwatch.retention.suppression import is_named, loosened
from churnwatch.settings.retention import RetentionSettings

# Each status, and why it does or doesn't put a customer on the list.
STATUSES = {
    LISTED: "Listed: among the customers with the highest expected gain.",
    HELD_BACK: "Not listed: high enough, but held back at random to measure what the calls achieve.",
    "closed": "Not listed: the account is closed.",
    "do not contact": "Not listed: named in the do-not-contact file.",
    "listed recently": "Not listed: already on a recent list.",
    "held back recently": "Not listed: held back from a recent list, and waiting as long as those on it.",
    "negative gain": "Not listed: a call would cost more than it is expected to bring.",
    "adviser full": "Not listed: high enough, but the list of this customer's adviser was full.",
    "below the cut": "Not listed: the list was filled by customers with a higher expected gain.",
}
CODES = {status: code for code, status in enumerate(STATUSES)}
TIERS = ["low", "medium", "high"]


@dataclass(frozen=True)
class CallPlan:
    # A row for each customer, in the order given: customer_id, probability, value, expected_gain,
    # risk_tier, status and rank. The suppressed and those with a negative gain have no rank.
    customers: pd.DataFrame
    # This month's listed and held-back customers, to be stored and passed to later plans.
    assignments: pd.DataFrame

    @property
    def listed(self) -> pd.DataFrame:
        """In order of rank. The index is each customer's position in the extract."""
        return self.customers[self.customers["status"] == LISTED].sort_values("rank")

    @property
    def counts(self) -> dict[str, int]:
        return {
            str(status): int(n) for status, n in self.customers["status"].value_counts(sort=False).items()
        }


def plan_calls(
    keys: pd.Series,
    probabilities: ArrayLike,
    values: ArrayLike,
    settings: RetentionSettings,
    *,
    as_of: date,
    horizon: int,
    salt: str,
    do_not_contact: pd.Series | None = None,
    closed: pd.Series | None = None,
    assignments: pd.DataFrame | None = None,
    prospects: Prospects | None = None,
    unreached: ArrayLike | None = None,
) -> CallPlan:
    """Go down the customers by expected gain, holding some back, until the list is full.

    `assignments` are all that are stored. `unreached` marks those whose customer was not reached, which
    start no cool-off.
    """
    keys = keys.astype("str").reset_index(drop=True)
    probabilities, values = np.asarray(probabilities, dtype=float), np.asarray(values, dtype=float)
    if prospects is None:
        no_columns = pd.DataFrame(index=keys.index)
        prospects = by_risk_and_value(probabilities * values, no_columns, settings.save_rate, settings)
    gains = prospects.gains
    if not np.isfinite(gains).all():
        raise ValueError("Every customer needs a probability and a value.")
    history = as_assignments(assignments)
    codes = np.where(gains < 0, np.int8(CODES["negative gain"]), np.int8(CODES["below the cut"]))
    resting = history if unreached is None else history[~np.asarray(unreached, dtype=bool)]
    recent = _too_recent(resting, as_of, horizon, settings.cool_off_days)
    _suppress(codes, keys, {**recent, "do not contact": do_not_contact, "closed": closed})

    running = running_draws(history, as_of, horizon)
    eligible = np.flatnonzero(codes == CODES["below the cut"])
    queue, candidates = shortlist(
        eligible, keys, prospects, int((running["arm"] == HELD_BACK).sum()), settings
    )
    drawn = keys.iloc[candidates.index]
    arms = assign_arms(drawn, as_of, running, settings.control_share, salt)
    offers = draw_offers(drawn, prospects.chances.iloc[candidates.index], as_of, running, salt)
    candidates = candidates.join(arms.join(offers).set_axis(candidates.index))
    candidates["cost"] = candidates["offer"].map(settings.offer_costs).astype(float)
    placed = candidates[has_place(candidates, settings)]
    chosen, is_listed = placed.index.to_numpy(), placed["arm"] == LISTED
    if prospects.advisers is not None and len(chosen):
        codes[queue[: np.argmax(queue == chosen[-1])]] = CODES["adviser full"]
    codes[chosen] = placed["arm"].map(CODES).to_numpy(dtype=np.int8)
    tiers = risk_tiers(probabilities, settings)

    customers = {
        "customer_id": keys,
        "probability": probabilities,
        "value": values,
        "expected_gain": gains,
        "risk_tier": tiers,
        "status": pd.Categorical.from_codes(codes, list(STATUSES)),
        "rank": _ranks(queue[codes[queue] != CODES["adviser full"]], codes),
    }
    assigned = placed.assign(
        customer_id=keys.iloc[chosen].to_numpy(),
        as_of=pd.Timestamp(as_of),
        probability=probabilities[chosen],
        value=values[chosen],
        cost=is_listed * placed["cost"],
        offer_cost=is_listed * (placed["cost"] - settings.contact_cost),
        segment=tiers[chosen] if prospects.segments is None else prospects.segments.iloc[chosen],
    )
    return CallPlan(pd.DataFrame(customers, copy=False), as_assignments(assigned))


def risk_tiers(probabilities: NDArray[np.float64], settings: RetentionSettings) -> pd.Categorical:
    codes = (probabilities >= settings.medium_risk).astype(np.int8) + (probabilities >= settings.high_risk)
    return pd.Categorical.from_codes(codes, TIERS)


def _too_recent(history: pd.DataFrame, as_of: date, horizon: int, cool_off_days: int) -> dict[str, pd.Series]:
    today = pd.Timestamp(as_of)
    days = (today - history["as_of"]).dt.days
    recent = days.between(1, cool_off_days)
    if not (days == 0).any():
        # A late extract is planned after newer ones, and must keep clear of their calls and their draws.
        recent |= (days < 0) & (
            (days >= -cool_off_days) | (months_after(history["as_of"], -2 * horizon) < today)
        )
    return {
        f"{arm} recently": history.loc[recent & (history["arm"] == arm), "customer_id"]
        for arm in (HELD_BACK, LISTED)
    }


def _suppress(codes: NDArray[np.int8], keys: pd.Series, named: dict[str, pd.Series | None]) -> None:
    """Where several reasons hold, the last one stands."""
    loose_keys = loosened(keys)
    for status, suppressed in named.items():
        codes[is_named(loose_keys, suppressed)] = CODES[status]


def _ranks(queue: NDArray[np.intp], codes: NDArray[np.int8]) -> pd.arrays.IntegerArray:
    """The held-back take no place, so the list's ranks have no gaps. Each has the rank it would have had."""
    takes_place = codes[queue] != CODES[HELD_BACK]
    ranks = np.zeros(len(codes), dtype=np.int32)
    ranks[queue] = np.cumsum(takes_place, dtype=np.int32) + ~takes_place
    return pd.arrays.IntegerArray(ranks, ranks == 0)
