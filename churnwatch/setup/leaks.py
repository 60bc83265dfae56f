"""Columns that were filled in after the outcome, and so give it away."""

from collections.abc import Iterator
from datetime import date

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.vocabulary import mentions

GIVEAWAY_AUC = 0.95
NAMED_GIVEAWAY_AUC = 0.75  # of a column whose name is about leaving
LATE_SHARE = 0.005  # of rows; fewer late dates are slips of the hand
CHANCE = 1e-5


def leak_reason(values: pd.Series, churned: pd.Series | None, as_of: date | None) -> str | None:
    name = str(values.name)
    if churned is not None:
        values_known, left = values[churned.notna()], churned.dropna().to_numpy() == 1
        auc = auc_alone(values_known, left)
        if auc >= (NAMED_GIVEAWAY_AUC if mentions(name, "churn", "closing") else GIVEAWAY_AUC):
            return f"nearly gives the label away (ROC AUC {auc:.2f} alone)"
        for state, marked, least_share in _marks(values_known, left):
            if _only_for_leavers(marked.to_numpy(bool), left, least_share):
                return f"nearly gives the label away ({state} almost only for leavers)"
    if as_of and values.dtype.kind == "M" and not mentions(name, "scheduled", "birth"):
        late = (values > pd.Timestamp(as_of)).sum()
        if late > max(2, LATE_SHARE * len(values)):
            return f"not known at the time ({late:,} dates after the extract's, {as_of})"
    return None


def auc_alone(values: pd.Series, left: np.ndarray) -> float:
    """How well one column ranks half of the rows, by the churn of its values in the other half.

    Being empty counts as a value: a closing date gives the label away by being filled in at all.
    """
    if values.dtype.kind in "fM" and values.nunique() > 50:
        values = np.ceil(values.rank(pct=True) * 50)
    groups, outcome = pd.factorize(values, use_na_sentinel=False)[0], left.astype(float)
    half = np.random.default_rng(0).random(len(outcome)) < 0.5
    if len(np.unique(outcome[~half])) < 2:
        return 0.5
    size = groups.max() + 1
    rate = (np.bincount(groups[half], outcome[half], size) + outcome.mean()) / (
        np.bincount(groups[half], None, size) + 1
    )
    return roc_auc(outcome[~half], rate[groups[~half]])


def _marks(values: pd.Series, left: np.ndarray) -> Iterator[tuple[str, pd.Series, float]]:
    """The ways in which leaving marks a row, each with the share of marked rows that must be leavers'."""
    is_number = values.dtype.kind == "f"
    # A closing date or reason is also filled for those who died, or who left after the horizon.
    about_leaving = not is_number and mentions(str(values.name), "churn", "closing")
    least_share = 0.0 if about_leaving else 0.9
    yield "filled", values.notna(), least_share
    yield "empty", values.isna(), 0.9
    if len(usual := values[~left].mode()):
        yield "off its usual value", values.notna() & (values != usual.iloc[0]), least_share
    if is_number and (values[left] == 0).mean() > 0.1:  # a few zeros are only the end of a scale
        yield "zero", values == 0, 0.98
    elif isinstance(values.dtype, pd.CategoricalDtype):
        closed = [value for value in values.cat.categories if mentions(value, "churn", "closing")]
        yield "closed", values.isin(closed), 0.9


def _only_for_leavers(marked: np.ndarray, left: np.ndarray, least_share: float) -> bool:
    leavers, stayers = (marked & left).sum(), (marked & ~left).sum()
    if not leavers or left.all() or leavers < least_share * marked.sum():
        return False
    # Where most leave, a high share of leavers says little: the mark must also be rare among stayers.
    times_as_often = 20 if least_share else 5
    is_rare = leavers / left.sum() >= times_as_often * stayers / (~left).sum()
    return bool(is_rare and bdtrc(leavers - 1, marked.sum(), left.mean()) < CHANCE)
