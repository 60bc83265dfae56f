"""Cutting a column into a few bands, whose labels are round numbers or values that many customers share."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Floats
from churnwatch.profile.groups import MIN_CUSTOMERS

MOST_BANDS = 12
# A value that this share of customers has, such as a balance of 0, is a band of its own.
SPIKE_SHARE = 0.1


@dataclass(frozen=True)
class ProfileBands:
    codes: np.typing.NDArray[np.uint8]
    # The last is for empty cells.
    labels: list[str]


def cut(values: pd.Series) -> ProfileBands:
    return _cut_numbers(values.to_numpy(float)) if values.dtype.kind in "fiu" else _cut_categories(values)


def _cut_categories(values: pd.Series) -> ProfileBands:
    counts = values.value_counts()
    common = counts.index[counts >= MIN_CUSTOMERS][:MOST_BANDS].tolist()
    codes = values.astype("category").cat.set_categories(common).cat.codes.to_numpy()
    codes = np.where(values.isna(), len(common) + 1, np.where(codes < 0, len(common), codes))
    return ProfileBands(codes.astype(np.uint8), [*map(str, common), "(other)", "(empty)"])


def _cut_numbers(numbers: Floats) -> ProfileBands:
    known = np.isfinite(numbers)
    ordered = np.sort(numbers[known])
    if not len(ordered):
        return ProfileBands(np.zeros(len(numbers), np.uint8), ["(empty)"])
    distinct, counts = np.unique(ordered, return_counts=True)
    few = len(distinct) <= MOST_BANDS
    spikes = distinct[counts >= max(MIN_CUSTOMERS, 0 if few else SPIKE_SHARE * len(ordered))]
    # A band starts at its edge, so the one after a spike starts at the very next float.
    after = {float(np.nextafter(spike, np.inf)): float(spike) for spike in spikes}
    grid = [] if few else _round_edges(ordered[~np.isin(ordered, spikes)])
    edges, starts = [], [0]
    for edge in sorted({*grid, *after, *after.values()}):
        start = int(np.searchsorted(ordered, edge))
        if min(start - starts[-1], len(ordered) - start) >= MIN_CUSTOMERS:
            edges.append(edge)
            starts.append(start)
    labels = [
        _written(ordered[start]) if ordered[start] == ordered[stop - 1] else _range(low, high, after)
        for (start, stop), (low, high) in zip(
            pairwise([*starts, len(ordered)]), pairwise([None, *edges, None]), strict=True
        )
    ]
    codes = np.where(known, np.searchsorted(edges, numbers, side="right"), len(labels))
    return ProfileBands(codes.astype(np.uint8), [*labels, "(empty)"])


def _round_edges(ordered: Floats) -> list[float]:
    """Equal steps over the middle 98%, unless one step would hold most customers; then about deciles."""
    low, high = np.quantile(ordered, [0.01, 0.99])
    if high > low:
        rough = (high - low) / (MOST_BANDS - 2)
        unit = 10 ** np.floor(np.log10(rough))
        step = unit * next(multiple for multiple in (1, 2, 5, 10, 20) if unit * multiple >= rough)
        edges = np.arange(np.floor(low / step) + 1, high / step) * step
        if np.diff(np.searchsorted(ordered, [-np.inf, *edges, np.inf])).max() <= len(ordered) / 2:
            return [float(f"{edge:.10g}") for edge in edges]
    return [float(f"{edge:.2g}") for edge in np.quantile(ordered, np.arange(1, 10) / 10)]


def _range(low: float | None, high: float | None, after: dict[float, float]) -> str:
    upper = high is not None and (_written(after[high]) if high in after else f"under {_written(high)}")
    if low is None:
        return "any" if not upper else f"up to {upper}" if high in after else upper
    if low in after:
        return f"over {_written(after[low])}" + (f" to {upper}" if upper else "")
    return f"{_written(low)} to {upper}" if upper else f"{_written(low)} or more"


def _written(number: float) -> str:
    return f"{number + 0.0:,.10g}"
