"""A small summary of one column, taken the same way from the training data and from a new extract."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from monitoring.findings import Record

Floats = NDArray[np.float64]

FEW_VALUES = 12  # a column with no more is a flag, a code or a small count
COMMON = 0.01
SPIKE = 0.25  # one value with this share, among many values, is a stand-in


class ColumnShape(Record):
    present: int  # rows with a value; every share but `null_share` is among these
    null_share: float
    distinct: int


class Numbers(ColumnShape):
    shares: dict[str, float]  # of the common values, most common first, keyed by their `repr`
    percentiles: list[float]  # 0 to 100
    stand_in: float | None  # the size of a value that many share, such as -1 for "never"
    sized: int  # rows that show the column's unit
    sizes: list[float]  # percentiles of their absolute values


class Categories(ColumnShape):
    shares: dict[str, float]  # of every label, most common first
    novelty: float  # share of labels seen just once, which estimates how often a new one turns up


def profile_numbers(column: pd.Series, like: Numbers | None = None) -> Numbers:
    """`like` is the training profile, which knows better than a few rows whether there is a stand-in."""
    values = finite(column)
    distinct, counts = np.unique(values, return_counts=True)
    common = np.flatnonzero(counts >= (COMMON * len(values) if len(distinct) > FEW_VALUES else 0))
    common = common[np.argsort(-counts[common], kind="stable")]
    own_stand_in = _spike(np.abs(values[values != 0])) if len(distinct) > FEW_VALUES else None
    stand_in = like.stand_in if like else own_stand_in
    sizes = sizes_of(values, stand_in)
    return Numbers(
        present=len(values),
        null_share=_null_share(column),
        distinct=len(distinct),
        shares={repr(float(distinct[i]) + 0.0): counts[i] / len(values) for i in common},
        percentiles=_percentiles(values),
        stand_in=stand_in,
        sized=len(sizes),
        sizes=_percentiles(sizes),
    )


def profile_categories(column: pd.Series) -> Categories:
    counts = {str(label): int(rows) for label, rows in column.value_counts(sort=False).items() if rows}
    present = sum(counts.values())
    return Categories(
        present=present,
        null_share=_null_share(column),
        distinct=len(counts),
        shares={label: counts[label] / present for label in sorted(counts, key=lambda k: (-counts[k], k))},
        novelty=sum(rows == 1 for rows in counts.values()) / max(present, 1),
    )


def finite(column: pd.Series) -> Floats:
    values: Floats = column.to_numpy(dtype=float, na_value=np.nan)
    return values[np.isfinite(values)]


def sizes_of(values: Floats, stand_in: float | None) -> Floats:
    """Absolute values, without the zeros and stand-ins that say nothing about the unit."""
    sizes: Floats = np.abs(values[values != 0])
    if stand_in is not None:
        sizes = sizes[(sizes != stand_in) & (sizes != _spike(sizes))]  # a new unit moves the stand-in too
    return sizes


def distance(one: Numbers | Categories, other: Numbers | Categories) -> float:
    """About the share of rows that would have to change to make one column look like the other."""
    if isinstance(one, Numbers) and isinstance(other, Numbers):
        points = one.percentiles + other.percentiles
        below = [np.searchsorted(side.percentiles, points, side="right") for side in (one, other)]
        return float(np.abs(below[0] - below[1]).max() / 101)
    if isinstance(one, Categories) and isinstance(other, Categories):
        return 1 - sum(min(share, other.shares.get(label, 0)) for label, share in one.shares.items())
    return 1.0


def _spike(sizes: Floats) -> float | None:
    distinct, counts = np.unique(sizes, return_counts=True)
    return float(distinct[counts.argmax()]) if counts.max(initial=0) > SPIKE * len(sizes) else None


def _null_share(column: pd.Series) -> float:
    return float(column.isna().mean()) if len(column) else 0.0


def _percentiles(values: Floats) -> list[float]:
    if not len(values):
        return []
    positions = np.rint(np.linspace(0, len(values) - 1, 101)).astype(int)
    return [float(value) for value in np.sort(values)[positions]]
