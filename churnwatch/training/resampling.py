"""Evening out the classes, for training rows only."""

from collections.abc import Sequence

import numpy as np

from churnwatch.errors import Refused
from churnwatch.models.arrays import Integers, Mask, Matrix

NEIGHBOURS = 5


def resample(
    matrix: Matrix, churned: Integers, continuous: Mask, codes: Sequence[int], method: str, seed: int
) -> tuple[Matrix, Integers]:
    """Rows with even classes, and the real row whose label, weight and fold each one takes.

    `combined` meets halfway: SMOTE grows the rare class, and a random draw shrinks the other.
    """
    if method != "combined":
        return _oversample(matrix, churned, continuous, codes, method, seed)
    half, random = len(churned) // 2, np.random.default_rng(seed)
    matrix, origin = _oversample(matrix, churned, continuous, codes, "smote", seed)
    pools = [np.flatnonzero(churned[origin] == label) for label in (0, 1)]
    rare = int(churned.mean() < 0.5)
    # The real rows come first, so the rare class loses only made-up ones.
    kept = np.sort(np.r_[pools[rare][:half], random.choice(pools[1 - rare], half, replace=False)])
    return matrix[kept], origin[kept]


def _oversample(
    matrix: Matrix, churned: Integers, continuous: Mask, codes: Sequence[int], method: str, seed: int
) -> tuple[Matrix, Integers]:
    """Only amounts are interpolated.

    A made-up row takes its categories and its null flags from the nearest real row of its class.
    """
    from imblearn.over_sampling import ADASYN, SMOTE
    from sklearn.neighbors import NearestNeighbors

    rare = int(churned.mean() < 0.5)
    real = np.flatnonzero(churned == rare)
    if len(real) <= NEIGHBOURS:
        raise Refused(
            f"{method.upper()} needs {NEIGHBOURS + 1} rows of each class in every training fold. "
            "Add labelled rows, or set training.resampling to none."
        )
    centre = matrix.mean(axis=0, dtype=float)
    spread = np.where(continuous, matrix.std(axis=0, dtype=float), 1.0)
    spread[spread == 0] = 1
    standard = (matrix - centre) / spread
    if codes:
        # Codes have no order, so distances are measured on a flag for each.
        standard[:, codes] = 0
        standard = np.hstack([standard, *(matrix[:, [c]] == np.unique(matrix[:, c]) for c in codes)])
    try:
        sampler = ADASYN if method == "adasyn" else SMOTE
        made = sampler(random_state=seed).fit_resample(standard, churned)[0][len(matrix) :]
    except RuntimeError, ValueError:
        if method != "adasyn":
            raise
        # ADASYN raises when it has nothing to add: the classes are even already, or don't touch.
        made = standard[:0]
    if not len(made):
        return matrix, np.arange(len(matrix))
    nearest = NearestNeighbors(n_neighbors=1).fit(standard[real]).kneighbors(made, return_distance=False)
    donor = real[nearest[:, 0]]
    added = np.where(continuous, made[:, : len(spread)] * spread + centre, matrix[donor]).astype(np.float32)
    return np.vstack([matrix, added]), np.r_[np.arange(len(matrix)), donor]
