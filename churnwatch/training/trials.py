"""A trial: one candidate, cross-validated on a sample."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from churnwatch.evaluation.ranking import roc_auc
from churnwatch.models.arrays import Floats, Integers
from churnwatch.settings.training import TrainingSettings
from churnwatch.training.fitting import fit_member
from churnwatch.training.records import Candidate
from churnwatch.training.rows import Rows
from churnwatch.training.splits import assign_folds, sample
from churnwatch.training.threads import map_on_cores, serial_algebra


@dataclass(frozen=True)
class Trial:
    """Holds no rows, so it is cheap to send to a worker that has them."""

    candidate: Candidate
    settings: TrainingSettings
    sample_rows: int
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class TrialResult:
    trial: Trial
    fold_scores: list[float]
    # For each row of the sample, from the model that was fitted without its fold.
    log_odds: Floats

    @property
    def score(self) -> float:
        return float(np.mean(self.fold_scores))


TrialRunner = Callable[[list[Trial]], list[TrialResult]]


def run_trial(rows: Rows, trial: Trial) -> TrialResult:
    """`rows` are all of those given to `train_model`, in the same order."""
    settings = trial.settings
    rows = without(sample(rows, trial.sample_rows, settings.seed), trial.left_out)
    folds = assign_folds(rows, settings.folds, settings.seed)
    log_odds = np.empty(len(rows))
    with serial_algebra():
        for fold in range(settings.folds):
            held = folds == fold
            member = fit_member(rows.take(~held), trial.candidate, settings)
            log_odds[held] = member.log_odds(rows.features.iloc[held])
    return TrialResult(trial, fold_scores(rows, log_odds, folds), log_odds)


def fold_scores(rows: Rows, log_odds: Floats, folds: Integers) -> list[float]:
    """The ROC AUC of each fold that has both classes."""
    masks = (folds == fold for fold in np.unique(folds))
    scores = (roc_auc(rows.churned[held], log_odds[held], rows.weight[held]) for held in masks)
    return [score for score in scores if np.isfinite(score)]


def run_here(rows: Rows, trials: list[Trial]) -> list[TrialResult]:
    import_libraries(trial.candidate for trial in trials if not trial.candidate.build().slow_to_start)
    return map_on_cores(partial(run_trial, rows), trials)


def import_libraries(candidates: Iterable[Candidate]) -> None:
    """Two threads that import the same packages at once can see them half made."""
    for candidate in candidates:
        candidate.build().estimator(0, 1)


def without(rows: Rows, columns: tuple[str, ...]) -> Rows:
    return replace(rows, features=rows.features.drop(columns=list(columns), errors="ignore"))
