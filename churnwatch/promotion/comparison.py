"""The gate: does the challenger beat the champion, each scoring customers by folds that never saw them?"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from churnwatch.evaluation.bootstrap import bootstrap
from churnwatch.evaluation.metrics import MIN_CUSTOMERS
from churnwatch.evaluation.ranking import Floats, Ranking
from churnwatch.evaluation.unseen import predict_unseen
from churnwatch.features.spec import FeatureSpec
from churnwatch.history.history import History
from churnwatch.keys import DATE, HASH, LABEL, WEIGHT
from churnwatch.models import ChurnModel
from churnwatch.models.arrays import Integers
from churnwatch.settings.operation import PromotionSettings
from churnwatch.store.challenges import Comparison, Difference

DRAWS = 500
MOST_ROWS = 100_000  # of each extract
BANDS = 10
# Smaller differences don't matter, however certain they are.
AUC_TOLERANCE = 0.005
CALIBRATION_TOLERANCE = 0.005
# Two fits of one recipe can differ by this much, which a bootstrap over customers takes for real.
SMALLEST_GAIN = 0.002
# The most ROC AUC that may be at risk when a stale champion is replaced without proof of a gain.
STALE_MARGIN = 0.015
# Where the newest extracts have too few leavers to show that, this many times as many are heard.
WIDER = 3

OUTCOME = [DATE, LABEL, HASH, WEIGHT]

Side = tuple[ChurnModel, FeatureSpec, History]


def hear_challenge(
    newest: Callable[[int], pd.DataFrame], settings: PromotionSettings, *, stale: bool
) -> Comparison:
    """`newest` gives the `gate_rows` of a number of extracts.

    Older extracts may favour a champion that is out of date, so they can only speak for the challenger.
    """
    first = compare_models(newest(settings.extracts), settings, stale=stale)
    auc = first.roc_auc
    cannot_tell = auc is not None and auc.change > -AUC_TOLERANCE and auc.low <= -STALE_MARGIN
    if not (stale and cannot_tell) or _is_less_true(first.calibration_error):
        return first
    second = compare_models(newest(WIDER * settings.extracts), settings, stale=stale)
    return second if second.wins else first


def gate_rows(champion: Side, challenger: Side, extracts: int) -> pd.DataFrame:
    """The newest labelled extracts' customers that both can be judged on. Each builds its own features."""
    dates = sorted(set(champion[2].labelled_dates()) & set(challenger[2].labelled_dates()))[-extracts:]
    # Only the reserved customers can judge a version that has no folds.
    judged = min(1 if model.judges else spec.reserved_share for model, spec, _ in (champion, challenger))
    most_rows = MOST_ROWS / judged

    def scored(model: ChurnModel, spec: FeatureSpec, history: History) -> pd.DataFrame:
        months = {}
        for day in dates:
            rows = history.labelled_rows(day, spec, min(1, most_rows / history.extracts[day].rows))
            probability = predict_unseen(model, spec, rows)
            months[day] = rows[OUTCOME].assign(probability=probability).dropna()
        return pd.concat(months) if months else pd.DataFrame(columns=[*OUTCOME, "probability"])

    old = scored(*champion)["probability"].rename("champion")
    return scored(*challenger).rename(columns={"probability": "challenger"}).join(old, how="inner")


def compare_models(rows: pd.DataFrame, settings: PromotionSettings, *, stale: bool = False) -> Comparison:
    """A paired bootstrap over customers.

    "Can't tell" keeps the champion, unless it is `stale`: keeping that is a risk too, so a challenger then
    only has to show that it is not worse.
    """
    churned, weight = rows[LABEL].to_numpy(float), rows[WEIGHT].to_numpy(float)
    customers = rows[HASH].nunique()
    if min(rows[HASH][churned == outcome].nunique() for outcome in (0, 1)) < MIN_CUSTOMERS:
        reason = "too few customers have left to compare the two models"
        return Comparison(wins=False, reason=reason, customers=customers)

    def difference(measure: Callable[[Floats], Callable[[Floats], float]]) -> Difference:
        old, new = (measure(rows[side].to_numpy()) for side in ("champion", "challenger"))
        draws = bootstrap(lambda drawn: new(drawn) - old(drawn), rows[HASH], weight, DRAWS)
        low, high = np.nanquantile(draws, [1 - settings.confidence, settings.confidence])
        return Difference(champion=old(weight), challenger=new(weight), low=low, high=high)

    extracts = list(rows.reset_index(drop=True).groupby(DATE).indices.values())
    auc = difference(lambda probability: _roc_auc_within(extracts, churned, probability))
    error = difference(lambda probability: _calibration_error(churned, probability))
    if _is_less_true(error):
        wins, reason = False, "its probabilities are further from what happened"
    elif auc.low > 0 and auc.change > SMALLEST_GAIN:
        wins, reason = True, "it ranks customers clearly better"
    elif error.high < -CALIBRATION_TOLERANCE and auc.low > -AUC_TOLERANCE:
        wins, reason = True, "it ranks customers as well, and its probabilities are clearly truer"
    elif auc.high < 0:
        wins, reason = False, "it ranks customers worse"
    elif stale and auc.change > -AUC_TOLERANCE and auc.low > -STALE_MARGIN:
        wins, reason = True, "it ranks customers as well, and has learned from more up-to-date data"
    else:
        wins, reason = False, "it may rank customers worse" if stale else "it is not clearly better"
    return Comparison(wins=wins, reason=reason, customers=customers, roc_auc=auc, calibration_error=error)


def _roc_auc_within(
    extracts: list[Integers], churned: Floats, probability: Floats
) -> Callable[[Floats], float]:
    """A list ranks one extract's customers, so knowing which month had more leavers earns nothing."""
    rankings = [(rows, Ranking(churned[rows], probability[rows])) for rows in extracts]

    def mean(weight: Floats) -> float:
        tallies = [ranking.tally(weight[rows]) for rows, ranking in rankings]
        figures = np.array([tally.roc_auc() for tally in tallies])
        leavers = np.array([tally.churners.sum() for tally in tallies]) * np.isfinite(figures)
        return float(np.nansum(figures * leavers) / leavers.sum()) if leavers.any() else np.nan

    return mean


def _is_less_true(error: Difference | None) -> bool:
    return error is not None and error.low > 0 and error.change > CALIBRATION_TOLERANCE


def _calibration_error(churned: Floats, probability: Floats) -> Callable[[Floats], float]:
    """The mean gap between predicted and observed churn over tenths of the customers, given weights."""
    band = np.searchsorted(np.quantile(probability, np.arange(1, BANDS) / BANDS), probability)
    gap = probability - churned
    return lambda weight: float(np.abs(np.bincount(band, weight * gap)).sum() / weight.sum())
