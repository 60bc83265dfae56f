"""Telling a real difference between trials from luck."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from churnwatch.evaluation.bootstrap import auc_gain
from churnwatch.models.arrays import Floats
from churnwatch.training.records import Recipe
from churnwatch.training.rows import Rows
from churnwatch.training.splits import assign_folds
from churnwatch.training.trials import TrialResult, fold_scores

# Less ROC AUC than this is not worth a dearer family, however certain it is.
NEGLIGIBLE = 0.001
# A blend is seldom worse than its better half, so where it costs little this much is enough.
WORTH_BLENDING = 0.0002
DRAWS = 60


@dataclass(frozen=True)
class Gain:
    """Of one blend over another, in the mean of the folds' ROC AUC."""

    before: float
    after: float
    standard_error: float

    @property
    def size(self) -> float:
        return self.after - self.before

    @property
    def is_clear(self) -> bool:
        return self.size > NEGLIGIBLE + 2 * self.standard_error


def gain(rows: Rows, new: Sequence[TrialResult], old: Sequence[TrialResult]) -> Gain:
    """`rows` is the sample on which both were tried. Several results are a blend."""
    _, draws = auc_gain(rows.churned, _blend(new), _blend(old), rows.customer, rows.weight, DRAWS)
    return Gain(_score(rows, old), _score(rows, new), float(np.nanstd(draws)))


def best_of_each_family(results: Sequence[TrialResult]) -> list[TrialResult]:
    """The highest score first."""
    best: dict[str, TrialResult] = {}
    for result in sorted(results, key=lambda result: -result.score):
        best.setdefault(result.trial.candidate.family, result)
    return list(best.values())


def choose(rows: Rows, results: Sequence[TrialResult], small: bool = False) -> tuple[list[TrialResult], str]:
    """The winner, or the two to blend, and why. A `small` table has time for a blend that gains little."""
    best, *others = best_of_each_family(results)
    lead = f"On {len(rows):,} rows, {_title(best)} had the highest ROC AUC on the folds, {best.score:.4f}."
    blends = [[best, partner] for partner in results if partner is not best]
    # A second try leaves out the partners that would make scoring much slower.
    affordable = [blend for blend in blends if small and _cost(blend[1]) <= _cost(best)]
    for choices in filter(None, (blends, affordable)):
        blend = max(choices, key=lambda blend: _score(rows, blend))
        gained = gain(rows, blend, [best])
        if gained.is_clear or (choices is affordable and gained.size > WORTH_BLENDING):
            return blend, f"{lead} Blending it with a trial of {_title(blend[1])} gave {gained.after:.4f}."
    for rival in sorted(others, key=_cost):
        if _cost(rival) < _cost(best) and best.score - rival.score <= NEGLIGIBLE:
            return [
                rival
            ], f"{lead} The {rival.score:.4f} of {_title(rival)} ties, and it is cheaper to score."
    return [best], lead


def _blend(results: Sequence[TrialResult]) -> Floats:
    return np.asarray(np.mean([result.log_odds for result in results], axis=0))


def _score(rows: Rows, results: Sequence[TrialResult]) -> float:
    settings = results[0].trial.settings
    return float(
        np.mean(fold_scores(rows, _blend(results), assign_folds(rows, settings.folds, settings.seed)))
    )


def _cost(result: TrialResult) -> int:
    return result.trial.candidate.build().cost


def _title(result: TrialResult) -> str:
    return Recipe(candidates=(result.trial.candidate,)).title
