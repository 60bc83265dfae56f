"""Which features a model leans on."""

import numpy as np

from churnwatch.models import ChurnModel
from churnwatch.training.rows import Rows

SAMPLE_ROWS = 1000


def feature_importance(model: ChurnModel, rows: Rows) -> dict[str, float]:
    """Each feature's share of the mean absolute contribution, the largest first."""
    sample = rows.take(np.random.default_rng(0).permutation(len(rows))[:SAMPLE_ROWS])
    sizes = model.explain(sample.features).abs().mul(sample.weight, axis=0).sum()
    shares = sizes / sizes.sum() if sizes.sum() else sizes + 1 / len(sizes)
    return {str(name): share for name, share in shares.sort_values(ascending=False, kind="stable").items()}
