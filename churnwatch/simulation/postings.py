"""One month of the simulated customers' events."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

SALARY_MOVES_AT = 0.7  # how far a customer has faded when their salary goes elsewhere
MONTHLY_FEE = 3.9
MONTHLY_INTEREST = 0.001
SPENDING = {"card": 0.7, "transfer": 0.2, "cash": 0.1}

# Each broken delivery of a scenario takes the next of these.
FAULTS: tuple[Callable[[pd.DataFrame], pd.DataFrame], ...] = (
    lambda rows: rows[~rows["booked_on"].dt.day.between(8, 14)],  # a missing week
    lambda rows: rows.assign(amount=(rows["amount"] * 100).round()),  # cents for whole units
    lambda rows: rows[rows["type"] != "card"],  # a channel that went silent
    lambda rows: rows.assign(account_id="9" + rows["account_id"]),  # accounts that match none
)


def transactions(people: pd.DataFrame, rng: np.random.Generator, month_end: pd.Timestamp) -> pd.DataFrame:
    """The bank posts its fee and its interest for the silent too."""

    def post(rows: pd.DataFrame, kind: ArrayLike, amount: ArrayLike, day: ArrayLike) -> pd.DataFrame:
        booked_on = np.datetime64(month_end, "M") + (np.asarray(day) - 1).astype("timedelta64[D]")
        posted = {
            "account_id": rows.index + "01",
            "booked_on": booked_on,
            "amount": np.asarray(amount).round(2),
        }
        return pd.DataFrame({**posted, "type": kind}, index=rows.index)

    using = people[people["state"] != "silent"]
    number = using.index.astype(int)
    earners = using[(number % 4 > 0) & (using["fading"] < SALARY_MOVES_AT)]
    payers = using[["monthly_income"]].loc[using.index.repeat(using["monthly_transactions"].astype(int))]
    kinds = rng.choice(list(SPENDING), len(payers), p=list(SPENDING.values()))
    spent = payers["monthly_income"] / 80 * rng.lognormal(0, 0.8, len(payers))
    postings = [
        post(earners, "salary", earners["monthly_income"], 25 + earners.index.astype(int) % 3),
        post(payers, kinds, -spent, rng.integers(1, month_end.day + 1, len(payers))),
        post(people, "account fee", -MONTHLY_FEE, month_end.day),
        post(people, "interest", people["balance"] * MONTHLY_INTEREST, month_end.day),
    ]
    return pd.concat(postings).sort_values("booked_on", kind="stable", ignore_index=True)


def logins(people: pd.DataFrame, rng: np.random.Generator, month_end: pd.Timestamp) -> pd.DataFrame:
    users = people[(people["state"] != "silent") & (people["uses_mobile_app"] > 0)]
    keys = users.index.repeat(
        rng.poisson(1 + 0.2 * users["monthly_transactions"]) * (users["months_inactive"] == 0)
    )
    return _dated(keys, "logged_in_on", rng, month_end)


def complaints(
    people: pd.DataFrame, before: pd.Series | None, rng: np.random.Generator, month_end: pd.Timestamp
) -> pd.DataFrame:
    """One for each customer whose open complaints have grown."""
    earlier = people["complaints"] if before is None else before.reindex(people.index, fill_value=0)
    return _dated(people.index[people["complaints"] > earlier], "raised_on", rng, month_end)


def _dated(keys: pd.Index, column: str, rng: np.random.Generator, month_end: pd.Timestamp) -> pd.DataFrame:
    days = month_end - pd.to_timedelta(rng.integers(0, month_end.day, len(keys)), "D")
    return pd.DataFrame({"customer_id": keys, column: days})
