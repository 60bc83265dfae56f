"""Fitting and calibrating a known recipe: a model for each fold of the customers, and the live one."""

import numpy as np

from churnwatch.models.encoding import Encoder
from churnwatch.models.folds import fold_of
from churnwatch.models.member import Member
from churnwatch.models.model import ChurnModel, unseen_log_odds
from churnwatch.settings.training import TrainingSettings
from churnwatch.training.calibration import best_threshold, calibrate
from churnwatch.training.fitting import fit_member
from churnwatch.training.records import Candidate, Recipe
from churnwatch.training.rows import Rows
from churnwatch.training.splits import require_both_classes, row_limit, sample
from churnwatch.training.threads import cores, map_on_cores
from churnwatch.training.trials import import_libraries, without

RESERVED_SHARE = 0.2
# Up to here, averaging several models adds accuracy. A larger table needs the time more.
SMALL_ROWS, SMALL_ROWS_IF_NARROW, SMALL_CELLS = 24_000, 50_000, 2_500_000
FOLDS_OF_LARGE = 3
EVERYONE = -1  # the fold that nobody is in
# Bounds the final fit's time and memory on wide tables.
MAX_CELLS = 40_000_000
# The search for neighbours grows with the square of the rows.
MAX_RESAMPLED_ROWS = 150_000


def fit_model(
    rows: Rows,
    recipe: Recipe,
    settings: TrainingSettings,
    reserved_share: float = RESERVED_SHARE,
    *,
    live: bool = True,
) -> ChurnModel:
    """Each fold's model goes without about `reserved_share` of the customers, and predicts for those.

    Calibration and the threshold come from these predictions. The live model has learned from everyone, and
    costs one pass to score: it is the folds' models merged where that gains, else one more fit. Without
    `live`, the model can only `predict_unseen`.
    """
    require_both_classes(rows)
    rows = final_rows(rows, recipe, settings)
    small, count = len(rows) <= small_limit(rows), round(1 / reserved_share)
    count = count if small else min(count, FOLDS_OF_LARGE)
    layouts = [_layout(rows, each) if small and not settings.steps else None for each in recipe.candidates]
    places, folds = range(len(layouts)), fold_of(rows.customer, count)
    # The fits on all rows are the longest, so they start first.
    jobs = [(place, EVERYONE) for place in places if live and not layouts[place]]
    jobs += [(place, fold) for place in places for fold in range(count)]

    def fit(job: tuple[int, int]) -> Member:
        place, fold = job
        # Seeds differ, so that an average evens out more.
        seeded = settings.model_copy(update={"seed": (settings.seed + fold + 1) % 2**31})
        threads = max(1, cores() // len(jobs))
        return fit_member(rows.take(folds != fold), recipe.candidates[place], seeded, threads, layouts[place])

    import_libraries(recipe.candidates)
    fitted = dict(zip(jobs, map_on_cores(fit, jobs), strict=True))
    judges = [[fitted[place, fold] for place in places] for fold in range(count)]
    members = [
        _merged([judge[place] for judge in judges], layout) if layout else fitted[place, EVERYONE]
        for place, layout in enumerate(layouts if live else [])
    ]
    log_odds = unseen_log_odds(judges, rows.features, rows.customer)
    calibration = calibrate(log_odds, rows.churned, rows.weight)
    threshold = best_threshold(calibration.probability(log_odds), rows.churned, rows.weight)
    return ChurnModel(recipe.title, list(rows.features.columns), threshold, calibration, members, judges)


def final_rows(rows: Rows, recipe: Recipe, settings: TrainingSettings) -> Rows:
    rows = without(rows, recipe.left_out)
    return sample(rows, final_limit(rows, settings), settings.seed)


def final_limit(rows: Rows, settings: TrainingSettings) -> int:
    most = settings.max_rows if settings.resampling == "none" else min(settings.max_rows, MAX_RESAMPLED_ROWS)
    return row_limit(rows.features, most, MAX_CELLS)


def small_limit(rows: Rows) -> int:
    return max(SMALL_ROWS, row_limit(rows.features, SMALL_ROWS_IF_NARROW, SMALL_CELLS))


def _layout(rows: Rows, candidate: Candidate) -> Encoder | None:
    """The encoder of all rows, if the candidate's folds are to be merged."""
    family = candidate.build()
    if not family.gains_by_averaging:
        return None
    return Encoder.fit(rows.features, rows.churned, rows.weight / rows.weight.mean(), family.scaled)


def _merged(members: list[Member], layout: Encoder) -> Member:
    scorer = members[0].scorer.mean_of([member.scorer for member in members])
    return Member([], layout, scorer, np.mean([member.average for member in members], axis=0))
