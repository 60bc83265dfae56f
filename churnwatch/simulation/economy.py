"""Five simulated macro series, under FRED's names and on roughly their scales."""

import numpy as np
import pandas as pd

from churnwatch.simulation.scenario import Scenario

SHOCK_POINTS = 3.5


def macro_series(
    rng: np.random.Generator, scenario: Scenario, months: range, as_of: pd.Timestamp
) -> dict[str, pd.Series]:
    """As at the source, the funds rate is daily, and the others are dated the first of their month."""
    noise = rng.standard_normal((len(months), 4))
    cycles = np.zeros_like(noise)
    for index in range(1, len(months)):
        cycles[index] = 0.98 * cycles[index - 1] + 0.2 * noise[index]
    rates, jobs, prices, building = cycles.T
    shock = np.array([scenario.shock(month) for month in months])
    funds = 2.5 * np.exp(0.4 * rates) + SHOCK_POINTS * shock
    monthly = pd.DataFrame(
        {
            "CUUR0000SA0R": (100 * np.exp(-np.cumsum(0.0023 + 0.001 * prices + 0.002 * shock))).round(1),
            "DFF": funds.round(2),
            "HOUST": (1400 * np.exp(0.12 * building - 0.08 * jobs - 0.2 * shock)).round(),
            "MPRIME": (funds + 3).round(2),
            "UNRATE": (5.5 * np.exp(0.2 * jobs)).round(1),
        },
        index=pd.date_range(end=as_of, periods=len(months), freq="MS", name="date"),
    )
    series = {name: monthly[name] for name in monthly}
    series["DFF"] = series["DFF"].reindex(pd.date_range(monthly.index[0], as_of, name="date"), method="ffill")
    return series
