"""Seeded samples and folds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from churnwatch.errors import Refused
from churnwatch.models.arrays import Integers
from churnwatch.models.encoding import FLAGS_BESIDE_RATES, MAX_LEVELS
from churnwatch.training.rows import Rows

# Enough for SMOTE's five neighbours in each training fold, and for a churner in each of ten folds.
MIN_CUSTOMERS = 20
# The smaller class gets at least this share of a sample, if it has the rows.
MIN_CLASS_SHARE = 0.1
MIN_SAMPLE_ROWS = 5_000


def require_both_classes(rows: Rows) -> None:
    counted = rows.weight > 0
    leavers = np.unique(rows.customer[counted & (rows.churned == 1)])
    stayers = np.unique(rows.customer[counted & (rows.churned == 0)])
    for customers, verb in ((leavers, "left"), (stayers, "stayed")):
        if len(customers) < MIN_CUSTOMERS:
            raise Refused(
                f"Training needs at least {MIN_CUSTOMERS} customers who {verb}, and has {len(customers)}. "
                "Add labelled rows, or check which value means churned."
            )


def row_limit(frame: pd.DataFrame, most_rows: int, most_cells: int) -> int:
    """Fewer rows for a wide table, which bounds time and memory. A category counts once for each flag."""
    values = [
        len(dtype.categories) if isinstance(dtype, pd.CategoricalDtype) else 1 for dtype in frame.dtypes
    ]
    width = sum(count if count <= MAX_LEVELS else FLAGS_BESIDE_RATES + 1 for count in values)
    return min(most_rows, max(MIN_SAMPLE_ROWS, most_cells // max(1, width)))


def sample(rows: Rows, limit: int, seed: int) -> Rows:
    """At most `limit` rows that have weight. A rare class is overdrawn, and the weights undo that."""
    counted = rows.weight > 0
    if counted.sum() <= limit:
        return rows if counted.all() else rows.take(counted)
    rare, common = sorted((np.flatnonzero(counted & (rows.churned == label)) for label in (0, 1)), key=len)
    share = max(len(rare) / counted.sum(), MIN_CLASS_SHARE)
    quota = min(len(rare), round(share * limit))
    random, weight = np.random.default_rng(seed), np.zeros(len(rows))
    for pool, size in ((rare, quota), (common, limit - quota)):
        drawn = random.choice(pool, size, replace=False)
        weight[drawn] = rows.weight[drawn] * len(pool) / size
    return replace(rows, weight=weight).take(weight > 0)


def assign_folds(rows: Rows, folds: int, seed: int) -> Integers:
    """Each row's fold. A customer's rows stay together, and churners are dealt out evenly."""
    customers, owner = np.unique(rows.customer, return_inverse=True)
    left = np.bincount(owner, rows.churned) > 0
    shuffled = np.random.default_rng(seed).permutation(len(customers))
    fold = np.empty(len(customers), np.intp)
    fold[shuffled[np.argsort(left[shuffled], kind="stable")]] = np.arange(len(customers)) % folds
    return fold[owner]
