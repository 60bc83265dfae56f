"""How far one column has moved, and how to say it."""

from math import log, sqrt

import numpy as np

from monitoring.drift.bands import EMPTY, OTHER, Bands
from monitoring.findings import Record, figure, percent


class ColumnDrift(Record):
    distance: float  # Jensen-Shannon, from 0 (the same) to 0.83 (nothing in common)
    threshold: float  # the distance from which it would be flagged on its own
    weight: float  # its share of the model's importance
    flagged: bool
    labels: list[str]  # of the bands that the shares below belong to
    before: list[float]
    after: list[float]


def chance_distance(bands: Bands, false_alarm_rate: float) -> float:
    """The distance that two samples of these sizes, from one population, pass only at that rate.

    Eight times the squared distance, over (1/n + 1/m), is close to chi-squared.
    """
    from scipy.special import chdtri

    before, after = bands.shares()
    freedom = max(int(np.count_nonzero(before + after)) - 1, 1)
    return sqrt(chdtri(freedom, false_alarm_rate) * (1 / len(bands.reference) + 1 / len(bands.current)) / 8)


def greatest_distance(bands: Bands) -> float:
    """An upper bound on the distance (Topsøe's inequality), at most 18% too high."""
    before, after = bands.shares()
    return sqrt(log(2) / 2 * np.sum((before - after) ** 2 / np.maximum(before + after, 1e-12)))


def summarise(bands: Bands, distance: float, threshold: float, weight: float) -> ColumnDrift:
    before, after = bands.shares()
    used = np.flatnonzero(before + after)
    return ColumnDrift(
        distance=distance,
        threshold=threshold,
        weight=weight,
        flagged=distance >= threshold,
        labels=[bands.labels[band] for band in used],
        before=before[used].tolist(),
        after=after[used].tolist(),
    )


def describe(name: str, bands: Bands, is_flag: bool) -> str:
    """The group of customers whose share changed most."""
    before, after = bands.shares()
    groups = {f"with no {name} on file": (before[-1], after[-1])}
    if bands.edges is None:
        for label, old, new in zip(bands.labels, before, after, strict=True):
            if label != EMPTY:
                group = f"with a less common {name}" if label == OTHER else f"whose {name} is “{label}”"
                groups[group] = old, new
    elif is_flag and bands.edges == [0]:
        groups[f"marked “{name}”"] = before[1], after[1]
    else:
        for band, edge in enumerate(bands.edges, start=1):
            groups[f"with {name} over {figure(edge)}"] = before[band:-1].sum(), after[band:-1].sum()
            groups[f"with {name} of {figure(edge)} or less"] = before[:band].sum(), after[:band].sum()
        for label, old, new in list(zip(bands.labels, before, after, strict=True))[1:-2]:
            groups[f"with {name} of {label}"] = old, new
    group, (old, new) = max(groups.items(), key=lambda item: _notability(*item[1]))
    return f"Customers {group} {'rose' if new > old else 'fell'} from {percent(old)} to {percent(new)}."


def _notability(old: float, new: float) -> float:
    """The change in points, with a tie going to the group that grew."""
    return abs(new - old) + 1e-9 * (new > old)
