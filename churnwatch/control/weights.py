"""Keeping saved customers from teaching a model that they were never at risk."""

from datetime import date

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnwatch.control.arms import HELD_BACK, as_assignments, draws_of, months_after
from churnwatch.dates import add_months
from churnwatch.keys import comparable, positions

# Under this share, one customer would speak for more than fifty.
SMALLEST_STAND_IN_SHARE = 0.02


def call_weights(
    keys: pd.Series, as_of: date, assignments: pd.DataFrame | None, horizon: int
) -> NDArray[np.float64]:
    """Weights under which one extract's labels show what happens when nobody is called.

    A draw counts when its horizon overlaps the extract's. The listed then weigh 0, and the held-back
    1 / control share. Where nobody was held back, the listed keep their weight: dropping them would remove
    the riskiest customers from the data, which is worse than understating their risk.
    """
    draws = draws_of(as_assignments(assignments))
    draws = draws[
        (draws["control_share"] >= SMALLEST_STAND_IN_SHARE)
        & (draws["drawn_on"] < pd.Timestamp(add_months(as_of, horizon)))
        & (months_after(draws["drawn_on"], horizon) > pd.Timestamp(as_of))
    ]
    if draws.empty:
        return np.ones(len(keys))
    factors = (draws["arm"] == HELD_BACK) / draws["control_share"]
    # The smallest, since one listing spoils the row whatever another draw says.
    weights = factors.groupby(comparable(draws["customer_id"]).to_numpy()).min()
    return np.asarray(np.append(weights.to_numpy(), 1.0)[positions(keys, weights.index.to_series())])
