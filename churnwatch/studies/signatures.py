"""Telling a paper's own data by its content, whatever the file's name, format, headers or order."""

import numpy as np

from churnwatch.files import fingerprint
from churnwatch.training.rows import Rows


def signature(rows: Rows) -> str:
    """A hash of each number column's total among those who stayed and among those who left."""
    left = rows.churned == 1
    totals = [
        [float(np.nansum(np.rint(1000 * values.to_numpy()[side]))) for side in (~left, left)]
        for _, values in rows.features.select_dtypes("number").items()
    ]
    return fingerprint(len(rows), int(left.sum()), sorted(totals))
