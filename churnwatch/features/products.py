"""Features from the dates on which accounts were opened and closed. Later dates are not looked at."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.dates import add_months
from churnwatch.event_names import EventFeature
from churnwatch.features.days import Values
from churnwatch.labels.leaving import is_open


def count_products(
    features: Iterable[EventFeature], holdings: pd.DataFrame, owners: Values, customers: int, as_of: date
) -> dict[str, Values]:
    """`owners` has the number of each row's customer."""

    def counted(feature: EventFeature) -> pd.Series:
        if feature.measure == "products":
            return is_open(holdings, as_of)
        since = pd.Timestamp(add_months(as_of, -feature.span))
        return holdings[feature.measure].between(since, pd.Timestamp(as_of), "right")

    return {str(f): np.bincount(owners, counted(f), customers).astype(np.float32) for f in features}
