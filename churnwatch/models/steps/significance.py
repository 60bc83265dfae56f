"""Whether a column, on its own, is related to churn."""

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Floats, Integers, Matrix
from churnwatch.models.bins import Bins, chi_square, count_classes
from churnwatch.models.encoding import Code, Encoder

DECILES = 10


def p_values(
    frame: pd.DataFrame, churned: Integers, weight: Floats, customer: Integers, binned: bool
) -> dict[str, float]:
    """The strongest first. Categories get Pearson's chi-square test, and numbers the F test.

    `binned` numbers get the chi-square test on their deciles, which also sees a bend. A number's nulls are
    tested too. A customer's many rows count as one piece of evidence.
    """
    from scipy.special import chdtrc, fdtrc

    totals = np.bincount(np.unique(customer, return_inverse=True)[1], weight)
    weight = weight * totals.sum() / (totals @ totals)

    def pearson(places: Integers) -> tuple[float, float]:
        counts = count_classes(places, churned, weight)
        statistic = float(chi_square(counts))
        return chdtrc(max(1, counts.any(axis=1).sum() - 1), statistic), statistic

    def number(values: Matrix) -> tuple[float, float]:
        if binned or not np.ptp(values):
            return pearson(Bins.fit(values, weight, DECILES).locate(values))
        spread, freedom = np.cov(values, churned, aweights=weight), max(1, weight.sum() - 2)
        explained = spread[0, 1] ** 2 / (spread[0, 0] * spread[1, 1])
        statistic = freedom * explained / max(1 - explained, 1e-12)
        return fdtrc(1, freedom, statistic), statistic

    results = dict.fromkeys(frame.columns, (1.0, 0.0))
    for column in Encoder.fit(frame, churned, weight, scaled=True, coded=True).columns:
        if isinstance(column, Code):
            tests = [pearson(column.locate(frame[column.name]))]
        else:
            tests = [number(values) for values in Encoder(columns=[column]).transform(frame).T]
        p_value, statistic = min(tests)
        results[column.name] = min(1.0, float(p_value) * len(tests)), statistic
    # On large tables many p-values round to 0.
    ranked = sorted(results, key=lambda name: (results[name][0], -results[name][1]))
    return {name: results[name][0] for name in ranked}
