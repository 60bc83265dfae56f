"""The figures reported for a model."""

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from churnwatch.errors import Refused
from churnwatch.evaluation.bootstrap import bootstrap, interval
from churnwatch.evaluation.ranking import Floats, Ranking

HEADLINES = ("roc_auc", "pr_auc", "top_decile_lift", "brier")
# With fewer customers in a class, a bootstrap interval is too narrow to decide on.
MIN_CUSTOMERS = 5
# Standard errors above 0.5 that count as clear. The folds' models share their luck, and the contest picks
# the luckiest, so by chance alone the figure varies more than the bootstrap shows.
CLEAR_MARGIN = 4.0


class Interval(BaseModel):
    low: float
    high: float


class Confusion(BaseModel):
    """Counts of rows, unweighted."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


class Metrics(BaseModel):
    """Rates are weighted. The three ranking measures are None when the rows hold one class only."""

    roc_auc: float | None
    pr_auc: float | None
    top_decile_lift: float | None
    brier: float
    # 95% intervals, for those of the four above that are defined.
    intervals: dict[str, Interval]
    beats_chance: bool
    threshold: float
    precision: float
    recall: float
    f1: float
    accuracy: float
    confusion: Confusion
    base_rate: float
    mean_prediction: float
    rows: int
    churners: int


def measure(
    churned: ArrayLike, probability: Floats, customer: ArrayLike, weight: Floats, threshold: float
) -> Metrics:
    left, flagged = np.asarray(churned, bool), probability >= threshold
    if not weight.sum() > 0:
        raise Refused("There are no labelled rows to measure the model on. Add labelled rows.")
    ranking, error = Ranking(left, probability), (probability - left) ** 2
    customers = min(len(np.unique(np.asarray(customer)[side & (weight > 0)])) for side in (left, ~left))

    def headlines(weight: Floats) -> list[float]:
        brier = _share((weight * error).sum(), weight.sum())
        if not customers:
            return [np.nan, np.nan, np.nan, brier]
        tally = ranking.tally(weight)
        return [tally.roc_auc(), tally.pr_auc(), tally.lift(), brier]

    values = {name: x for name, x in zip(HEADLINES, headlines(weight), strict=True) if np.isfinite(x)}
    # Large tables get fewer draws: their intervals are narrow anyway.
    count = int(np.clip(10_000_000 // len(left), 60, 500))
    draws = dict(zip(HEADLINES, bootstrap(headlines, customer, weight, count).T, strict=True))
    bounds = {name: interval(draws[name]) for name in values}
    cells = [left & flagged, ~left & flagged, left & ~flagged, ~left & ~flagged]
    caught, false_alarms, missed, cleared = (weight[cell].sum() for cell in cells)
    return Metrics(
        roc_auc=values.get("roc_auc"),
        pr_auc=values.get("pr_auc"),
        top_decile_lift=values.get("top_decile_lift"),
        brier=values["brier"],
        intervals={name: Interval(low=low, high=high) for name, (low, high) in bounds.items()},
        beats_chance=bool(
            customers >= MIN_CUSTOMERS
            and bounds["roc_auc"][0] > 0.5
            and values["roc_auc"] - 0.5 > CLEAR_MARGIN * np.nanstd(draws["roc_auc"])
        ),
        threshold=threshold,
        precision=_share(caught, caught + false_alarms),
        recall=_share(caught, caught + missed),
        f1=_share(2 * caught, 2 * caught + false_alarms + missed),
        accuracy=_share(caught + cleared, weight.sum()),
        confusion=Confusion(**{n: int(c.sum()) for n, c in zip(Confusion.model_fields, cells, strict=True)}),
        base_rate=_share(caught + missed, weight.sum()),
        mean_prediction=np.average(probability, weights=weight),
        rows=len(left),
        churners=int(left.sum()),
    )


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
