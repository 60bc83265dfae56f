"""Following each draw to its outcome."""

from datetime import date

import numpy as np
import pandas as pd

from churnwatch.control.arms import as_assignments, draws_of, months_after
from churnwatch.dates import DAYS_IN_MONTH
from churnwatch.keys import comparable


def followed_draws(
    assignments: pd.DataFrame | None, leavers: pd.DataFrame | None, complete_to: date | None, horizon: int
) -> pd.DataFrame:
    """The draws that had a control group, with `ends`, `is_over` and `left`, and the cost of all their calls.

    In `calls`, a repeat counts for the part of the horizon that was left.
    `leavers` has customer_id and closed_on, for closures that are churn, complete up to `complete_to`.
    """
    history = as_assignments(assignments)
    history["key"] = comparable(history["customer_id"]).to_numpy()
    history["calls"] = 1 - (history["as_of"] - history["drawn_on"]).dt.days / (horizon * DAYS_IN_MONTH)
    history[["cost", "calls"]] = history.groupby(["key", "drawn_on"])[["cost", "calls"]].transform("sum")
    draws = draws_of(history[history["control_share"] > 0]).reset_index(drop=True)
    draws["ends"] = months_after(draws["drawn_on"], horizon)
    if leavers is None or complete_to is None:
        return draws.assign(is_over=False, left=False)
    closures = {
        "key": pd.array(comparable(leavers["customer_id"]), dtype=draws["key"].dtype),
        "closed_on": leavers["closed_on"].astype("datetime64[us]").dt.normalize().to_numpy(),
    }
    pairs = draws.reset_index(names="draw").merge(pd.DataFrame(closures))
    within = pairs["closed_on"].between(pairs["drawn_on"], pairs["ends"], "right")
    return draws.assign(
        is_over=draws["ends"] <= pd.Timestamp(complete_to),
        left=np.isin(draws.index, pairs.loc[within, "draw"]),
    )
