"""The predictions that a stored model may be judged by."""

import numpy as np
import pandas as pd

from churnwatch.features.spec import FeatureSpec
from churnwatch.history.history import customer_hashes
from churnwatch.history.training_table import RESERVED, SLOT
from churnwatch.keys import HASH, is_reserved
from churnwatch.models import ChurnModel
from churnwatch.models.arrays import Floats


def predict_unseen(model: ChurnModel, spec: FeatureSpec, rows: pd.DataFrame) -> Floats:
    """Each row's probability from a model that never saw its customer.

    `rows` are an extract's features or the version's reference. A version made by release 0.1.0 is a single
    model that saw all but its reserved customers, so the others get NaN.
    """
    if RESERVED in rows and not model.judges:
        return np.where(rows[RESERVED], model.predict(rows), np.nan)
    known = rows.columns.intersection([HASH, SLOT])
    hashes = rows[known[0]].to_numpy() if len(known) else customer_hashes(rows, spec)
    if model.judges:
        return model.predict_unseen(rows, hashes)
    return np.where(is_reserved(hashes, spec.reserved_share), model.predict(rows), np.nan)
