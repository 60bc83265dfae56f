"""The second step of two-step clustering (Chiu and others, 2001), for categories.

A cluster is a row of counts, one for each value of each column.
"""

import numpy as np

from churnwatch.models.arrays import Floats, Integers

MAX_CLUSTERS = 15
# The method's own constants: a split is worthwhile while it improves BIC by this share of the first split's
# gain, and one jump in distance beats another when it is this many times as large.
MIN_BIC_SHARE = 0.04
CLEAR_JUMP = 1.15


def cluster(counts: Floats, columns: int) -> Integers:
    """Each small cluster's final one, after joining the closest by log-likelihood again and again."""
    counts = counts[:, counts.any(axis=0)]
    labellings, distances = _join(counts.copy(), columns)
    penalty = (counts.shape[1] - columns) * np.log(counts.sum() / columns)
    return np.unique(labellings[_choose_number(distances, penalty)], return_inverse=True)[1]


def _entropy(counts: Floats, columns: int) -> Floats:
    """Minus the log-likelihood of a cluster's rows."""
    from scipy.special import xlogy

    total = counts.sum(axis=-1)
    return np.asarray(xlogy(total, total / columns) - xlogy(counts, counts).sum(axis=-1))


def _join(counts: Floats, columns: int) -> tuple[dict[int, Integers], dict[int, float]]:
    """By number of clusters: the labels, and the log-likelihood that the next join loses."""
    labels, own = np.arange(len(counts)), _entropy(counts, columns)
    apart = np.full((len(counts), len(counts)), np.inf)

    def measure(one: int, others: Integers) -> None:
        joined = _entropy(counts[one] + counts[others], columns)
        apart[one, others] = apart[others, one] = joined - own[one] - own[others]

    for one in range(len(counts)):
        measure(one, labels[:one])
    labellings: dict[int, Integers] = {1: np.zeros_like(labels)}
    distances = {}
    for number in range(len(counts), 1, -1):
        kept, gone = divmod(int(apart.argmin()), len(counts))
        labellings[number], distances[number] = labels, float(apart[kept, gone])
        labels = np.where(labels == gone, kept, labels)
        counts[kept] += counts[gone]
        own[kept] = _entropy(counts[kept], columns)
        apart[gone] = apart[:, gone] = np.inf
        measure(kept, np.unique(labels[labels != kept]))
    return labellings, distances


def _choose_number(distances: dict[int, float], penalty: float) -> int:
    """BIC sets the most, and the sharpest jump in the distance between clusters picks from those."""
    gains = {number: 2 * distance - penalty for number, distance in distances.items()}
    if gains.get(2, 0) <= 0:
        return 1
    most = 2
    while most < MAX_CLUSTERS and gains.get(most + 1, 0) > MIN_BIC_SHARE * gains[2]:
        most += 1
    jumps = {
        number: distances[number] / max(distances.get(number + 1, 0), 1e-9) for number in range(2, most + 1)
    }
    first, *others = sorted(jumps, key=lambda number: -jumps[number])
    return first if not others or jumps[first] > CLEAR_JUMP * jumps[others[0]] else max(first, others[0])
