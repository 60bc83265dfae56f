"""Group a column's values into a few bands, each holding enough customers to compare and to show.

Bands make heavy tails, zeros, empty cells and codes with hundreds of values all alike to the drift test,
and they keep any one customer's value out of the report.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from monitoring.findings import NAMEABLE, figure, rounded
from monitoring.validation.profiles import Floats, finite

Codes = NDArray[np.intp]

NUMBER_BANDS = 10
CATEGORY_BANDS = 15
SMALLEST_SHARE = 0.01
SURGE = 10  # a label this many times as common as before is as good as new
EMPTY = "(empty)"
OTHER = "(other)"


@dataclass(frozen=True)
class Bands:
    labels: list[str]  # the last is for empty cells
    reference: Codes  # each row's band
    current: Codes
    edges: list[float] | None = None  # for numbers: each band's upper end, the last band having none

    def shares(self) -> tuple[Floats, Floats]:
        before, after = (
            np.bincount(c, minlength=len(self.labels)) / len(c) for c in (self.reference, self.current)
        )
        return before, after


def band_numbers(reference: pd.Series, current: pd.Series) -> Bands:
    values = np.sort(finite(reference))
    edges = _edges(values, _smallest_share(len(values), int(current.count())))
    whole = all(bool(np.all(side == np.rint(side))) for side in (values, finite(current)))

    def codes(column: pd.Series) -> Codes:
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        return np.asarray(np.where(np.isnan(numbers), len(edges) + 1, np.searchsorted(edges, numbers)))

    return Bands([*_number_labels(edges, whole), EMPTY], codes(reference), codes(current), edges)


def band_categories(reference: pd.Series, current: pd.Series) -> Bands:
    sides = reference.astype("category"), current.astype("category")
    counts = [side.value_counts().rename(index=str).to_dict() for side in sides]
    smallest = _smallest_share(len(reference), len(current))
    shares = {}
    for label in counts[0] | counts[1]:
        old, new = (tally.get(label, 0) for tally in counts)
        surged = new / len(current) > SURGE * old / len(reference)
        # Choosing labels by the new extract alone would pick those that luck has raised.
        shares[label] = new / len(current) if surged else (old + new) / (len(reference) + len(current))
    common = [label for label, share in shares.items() if share >= smallest and label not in (OTHER, EMPTY)]
    kept = sorted(common, key=lambda label: (-shares[label], label))[:CATEGORY_BANDS]
    band = {label: position for position, label in enumerate(kept)}

    def codes(column: pd.Series) -> Codes:
        lookup = [band.get(str(label), len(kept)) for label in column.cat.categories]
        bands: Codes = np.array([*lookup, len(kept) + 1])[column.cat.codes.to_numpy()]  # empty cells are -1
        return bands

    return Bands([*kept, OTHER, EMPTY], codes(sides[0]), codes(sides[1]))


def _smallest_share(*rows: int) -> float:
    return max(SMALLEST_SHARE, NAMEABLE / max(min(rows), 1))


def _edges(values: Floats, smallest: float) -> list[float]:
    """Round numbers that part the sorted values evenly, giving a spike such as zero a band of its own."""
    if not len(values):
        return []
    candidates = np.unique(rounded(values[np.arange(1, 200) * len(values) // 200].tolist()))
    below = np.searchsorted(values, candidates, side="right") / len(values)
    steps = np.diff(below, prepend=0, append=1)
    width = max(smallest, (1 - steps.max()) / NUMBER_BANDS)
    edges, covered = [], 0.0
    for edge, share, following in zip(candidates, below, steps[1:], strict=True):
        enough = smallest if following > 2 * width else width
        if share - covered >= enough and 1 - share >= smallest:
            edges.append(float(edge))
            covered = share
    return edges


def _number_labels(edges: list[float], whole: bool) -> list[str]:
    """
    >>> _number_labels([0.0, 1.0, 5.0], whole=True)
    ['up to 0', '1', '2 to 5', 'over 5']
    """
    if not edges:
        return ["any"]
    starts = [edge + 1 if whole else edge for edge in edges]
    between = [
        figure(end) if start == end else f"{figure(start)} to {figure(end)}"
        for start, end in zip(starts, edges[1:], strict=False)
    ]
    return [f"up to {figure(edges[0])}", *between, f"over {figure(edges[-1])}"]
