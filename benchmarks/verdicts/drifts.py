"""The material drifts, defined without reference to any detector.

A change is material when it strikes a column with at least 5% of the model's importance (or the predictions)
and, over all the customers that batches are cut from, either gives it a population stability index of 0.1
or more, the usual bar in credit scoring, or destroys a rank correlation of 0.3 or more.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.verdicts.banks import Population, shuffled

MIN_IMPORTANCE = 0.05
MIN_INDEX = 0.1
MIN_CORRELATION = 0.3

# Takes the customers, a column and the bank; gives the changed customers, or None where it doesn't apply.
Change = Callable[[pd.DataFrame, str, Population, np.random.Generator], pd.DataFrame | None]


def stability_index(before: pd.Series, after: pd.Series) -> float:
    if before.dtype == float and before.nunique() > 12:
        edges = [-np.inf, *before.quantile(np.arange(1, 10) / 10).unique(), np.inf]
        before, after = pd.cut(before, edges), pd.cut(after, edges)
    old, new = (side.value_counts(normalize=True).rename(index=str) for side in (before, after))
    old, new = (side.clip(lower=1e-4) for side in old.align(new, fill_value=0))
    return float(((new - old) * np.log(new / old)).sum())


def is_continuous(column: pd.Series) -> bool:
    return column.dtype == float and column.nunique() > 12


def with_values(customers, column, values):
    whole = (customers[column].dropna() % 1 == 0).all()
    return customers.assign(**{column: values.round() if whole else values})


def resampled(customers, weights, rng):
    return customers.sample(frac=1, replace=True, weights=np.asarray(weights, float), random_state=rng)


def shifted(customers, column, bank, rng):
    values = customers[column]
    if not is_continuous(values):
        return None
    spread = (values.quantile(0.75) - values.quantile(0.25)) / 1.35
    return with_values(customers, column, values.mask(values > 0, values + spread / 2))


def grown(customers, column, bank, rng):
    values = customers[column]
    if not is_continuous(values):
        return None
    return with_values(customers, column, values.mask(values > 0, values * 1.3))


def tilted(customers, column, bank, rng):
    if customers[column].dtype != float:
        return None
    return resampled(customers, 1 + 2 * (customers[column].rank(pct=True) > 2 / 3), rng)


def doubled(customers, column, bank, rng):
    shares = customers[column].value_counts(normalize=True)
    shares = shares[shares.between(0.1, 0.35)]
    if is_continuous(customers[column]) or shares.empty:
        return None
    value = rng.choice(shares.index)
    weight = 2 * (1 - shares[value]) / (1 - 2 * shares[value])
    return resampled(customers, np.where(customers[column] == value, weight, 1), rng)


def new_category(customers, column, bank, rng):
    if customers[column].dtype == float:
        return None
    values = customers[column].cat.add_categories("new")
    return customers.assign(**{column: values.mask(rng.random(len(values)) < 0.08, "new")})


def bad_join(customers, column, bank, rng):
    if customers[column].dtype != float:
        return None
    ranks = customers[bank.numbers][:5000].rank()
    if ranks.drop(columns=column).corrwith(ranks[column]).abs().max() < MIN_CORRELATION:
        return None
    return shuffled(customers, column, rng)


def riskier(customers, column, bank, rng):
    risk = pd.Series(bank.predict(customers))
    return resampled(customers, 1 + 2 * (risk.rank(pct=True) > 2 / 3), rng)


DRIFTS: dict[str, Change] = {
    "up by half a deviation": shifted,
    "up by 30%": grown,
    "top third three times as common": tilted,
    "one group's share doubled": doubled,
    "8% in a new category": new_category,
    "bad join": bad_join,
    "riskiest third three times as common": riskier,
}


def drifted(
    kind: str, customers: pd.DataFrame, bank: Population, rng: np.random.Generator
) -> pd.DataFrame | None:
    """The customers after a material drift of this kind, or None if the file has no column for one."""
    change = DRIFTS[kind]
    columns = [
        c for c, share in bank.importance.items() if share >= MIN_IMPORTANCE and c not in bank.calendar
    ]
    for column in map(str, rng.permutation(columns)):
        changed = change(customers, column, bank, rng)
        if changed is not None and (
            change in (bad_join, riskier) or stability_index(customers[column], changed[column]) >= MIN_INDEX
        ):
            return changed
    return None
