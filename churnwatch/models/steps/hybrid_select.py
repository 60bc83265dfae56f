"""Hybrid selection: a quick filter makes a shortlist, and a wrapper around a tree thins it."""

from typing import Self

import numpy as np
import pandas as pd

from churnwatch.models.arrays import Floats, Integers
from churnwatch.models.encoding import Encoder
from churnwatch.models.steps.significance import p_values
from churnwatch.models.steps.step import Step

MAX_P_VALUE = 0.1
MAX_SHORTLIST = 30
# The wrapper sees at most this many rows of each class.
CLASS_ROWS = 8_000
FOLDS = 3
# A column stays if ROC AUC falls by more than this without it.
TOLERANCE = 0.0005


class HybridSelect(Step):
    # What passed the filter, the strongest first.
    shortlist: list[str]
    # What the wrapper kept of that.
    kept: list[str]

    @classmethod
    def fit(
        cls, frame: pd.DataFrame, churned: Integers, weight: Floats, seed: int, customer: Integers
    ) -> Self:
        tested = p_values(frame, churned, weight, customer, binned=True)
        shortlist = [name for name in tested if tested[name] <= MAX_P_VALUE][:MAX_SHORTLIST] or [*tested][:1]
        if len(shortlist) < 2:
            return cls(shortlist=shortlist, kept=shortlist)
        random = np.random.default_rng(seed)
        pools = [random.permutation(np.flatnonzero(churned == label)) for label in (0, 1)]
        rows = np.concatenate([pool[:CLASS_ROWS] for pool in pools])
        drawn = np.array([min(1, CLASS_ROWS / len(pool)) for pool in pools])
        # Customers are dealt out in the order drawn, so each fold gets both classes.
        folds = pd.factorize(customer[rows][::-1])[0][::-1] % FOLDS
        sample = frame[shortlist].iloc[rows]
        kept = _eliminate(sample, churned[rows], (weight / drawn[churned])[rows], folds, seed)
        return cls(shortlist=shortlist, kept=kept)

    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[[name for name in frame.columns if name in self.kept]]


def _eliminate(
    frame: pd.DataFrame, churned: Integers, weight: Floats, folds: Integers, seed: int
) -> list[str]:
    """From the last column to the first, drops each that a cross-validated tree does as well without."""
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.tree import DecisionTreeClassifier

    encoder = Encoder.fit(frame, churned, weight, scaled=False)
    matrix = encoder.transform_training(frame, churned, weight, folds)
    owners = np.array([column.name for column in encoder.columns for _ in range(column.width)])
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=7, min_samples_leaf=25, random_state=seed)
    splits, weights = PredefinedSplit(folds), {"sample_weight": weight}

    def score(names: list[str]) -> float:
        columns = matrix[:, np.isin(owners, names)]
        chances = cross_val_predict(tree, columns, churned, cv=splits, params=weights, method="predict_proba")
        return float(roc_auc_score(churned, chances[:, 1], sample_weight=weight))

    kept = [column.name for column in encoder.columns]
    if len(kept) < 2:
        return list(frame.columns)
    best = score(kept)
    for name in kept[::-1]:
        if (rest := [other for other in kept if other != name]) and (
            tried := score(rest)
        ) >= best - TOLERANCE:
            kept, best = rest, max(best, tried)
    return kept
