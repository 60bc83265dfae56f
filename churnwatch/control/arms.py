"""The control group: who is held back, and for how long.

A customer who reaches the list is drawn into an arm by a fresh coin. The listed arm holds for one horizon,
so that the draw's outcome is clean. The held-back arm holds for two, so that no label window meets a second
draw of a customer who already stands in for others, and no weight is ever above 1 / control share.

Assignments have one row each time a customer reaches the list. `drawn_on` and `control_share` are those of
the draw that the row belongs to, so a row is itself a draw when `drawn_on` equals `as_of`.
"""

import hashlib
import hmac
import json
from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.dates import add_months
from churnwatch.keys import comparable, positions
from churnwatch.settings.retention import NO_OFFER

LISTED, HELD_BACK = "listed", "held back"
ASSIGNMENT_TYPES = {
    "customer_id": "str",
    "as_of": "datetime64[us]",
    "drawn_on": "datetime64[us]",
    "arm": "str",
    "control_share": "float64",
    "probability": "float64",
    "value": "float64",
    "cost": "float64",
    "offer": "str",
    "offer_chances": "str",  # JSON: each offer that could have been drawn, and its chance
    "offer_cost": "float64",  # the part of the cost that is spent only if the customer is reached
    "adviser": "str",
    "segment": "str",
}
# Older lists were stored without offers, advisers and segments.
PLAIN_CALL = {"offer": NO_OFFER, "offer_chances": json.dumps({NO_OFFER: 1.0}), "offer_cost": 0.0}


def as_assignments(table: pd.DataFrame | None) -> pd.DataFrame:
    """The stored table with its proper types. None, or a table with no rows, is no history."""
    if table is None or table.empty:
        table = pd.DataFrame(columns=list(ASSIGNMENT_TYPES))
    typed = table.reindex(columns=list(ASSIGNMENT_TYPES)).astype(ASSIGNMENT_TYPES)
    return typed.fillna(PLAIN_CALL).reset_index(drop=True)


def draws_of(assignments: pd.DataFrame) -> pd.DataFrame:
    return assignments[assignments["as_of"] == assignments["drawn_on"]]


def months_after(days: pd.Series, months: int) -> pd.Series:
    later = {day: pd.Timestamp(add_months(day.date(), months)) for day in days.unique()}
    return days.map(later).astype("datetime64[us]")


def running_draws(assignments: pd.DataFrame, as_of: date, horizon: int) -> pd.DataFrame:
    """The draws whose arm still holds. Those of this very date are of a list that is being replaced."""
    draws, today = draws_of(assignments), pd.Timestamp(as_of)
    drawn_on = draws["drawn_on"]
    ends = months_after(drawn_on, horizon).where(draws["arm"] == LISTED, months_after(drawn_on, 2 * horizon))
    return draws[(drawn_on <= today) & (today < ends)].sort_values("drawn_on", ascending=False)


def coins(keys: pd.Series, as_of: date, salt: str) -> NDArray[np.float64]:
    """A number from 0 to 1 for each customer, the same whenever that date's list is made."""
    digests = b"".join(
        hmac.digest(salt.encode(), f"{as_of}/{key}".encode(), hashlib.sha256)[:8]
        for key in comparable(keys).to_pylist()
    )
    return np.asarray(np.frombuffer(digests, dtype=">u8") / 2.0**64)


def assign_arms(keys: pd.Series, as_of: date, running: pd.DataFrame, share: float, salt: str) -> pd.DataFrame:
    """The arm, date and share of each customer's draw: the running one, or else a new one."""
    new = pd.DataFrame(
        {
            "drawn_on": pd.Timestamp(as_of),
            "arm": np.where(coins(keys, as_of, salt) < share, HELD_BACK, LISTED),
            "control_share": share,
        }
    )
    found = positions(keys, running["customer_id"])
    for column in new:
        new.loc[found >= 0, column] = running[column].to_numpy()[found[found >= 0]]
    return new
