"""Fitting one candidate, with everything that is learned from its training rows."""

from inspect import signature

import numpy as np

from churnwatch.errors import Refused
from churnwatch.models.arrays import Integers
from churnwatch.models.encoding import Encoder
from churnwatch.models.member import Member
from churnwatch.models.scorers.branches import BranchScorer
from churnwatch.models.steps import STEPS
from churnwatch.settings.training import TrainingSettings
from churnwatch.training.records import Candidate
from churnwatch.training.resampling import resample
from churnwatch.training.rows import Rows
from churnwatch.training.splits import assign_folds, sample


def fit_member(
    rows: Rows,
    candidate: Candidate,
    settings: TrainingSettings,
    threads: int = 1,
    layout: Encoder | None = None,
) -> Member:
    """Members that are given one `layout` read the same matrix, and so can be merged."""
    family = candidate.build()
    if family.max_rows:
        rows = sample(rows, family.max_rows, settings.seed)
    frame, folds = rows.features, assign_folds(rows, 5, settings.seed)
    churned: Integers = rows.churned.astype(np.int64)
    weight = rows.weight / rows.weight.mean()
    steps = []
    for name in settings.steps:
        step = STEPS[name].fit(frame, churned, weight, settings.seed, rows.customer)
        steps.append((name, step))
        frame = step.transform(frame)
    if layout:
        encoder = layout.with_rates_of(frame, churned, weight)
    else:
        encoder = Encoder.fit(frame, churned, weight, family.scaled, family.coded)
    matrix = encoder.transform_training(frame, churned, weight, folds)
    if not (matrix != matrix[0]).any():
        raise Refused("No feature column varies between customers. Add columns, or exclude fewer.")
    average = (weight.astype(np.float32) @ matrix / len(matrix)).astype(np.float32)
    real = matrix, weight
    if settings.resampling != "none":
        matrix, origin = resample(
            matrix, churned, encoder.continuous, encoder.codes, settings.resampling, settings.seed
        )
        churned, weight, folds = churned[origin], weight[origin], folds[origin]
    if settings.class_weights:
        weight = weight * len(weight) / (2 * np.bincount(churned, weight))[churned]
    estimator = family.for_shape(*matrix.shape).estimator(settings.seed, threads)
    offered = {"codes": encoder.codes, "folds": folds}
    asked = {name: value for name, value in offered.items() if name in signature(estimator.fit).parameters}
    scorer = family.freeze(estimator.fit(matrix, churned, sample_weight=weight, **asked))
    if isinstance(scorer, BranchScorer):
        scorer.recount(*real)
    return Member(steps, encoder, scorer, average)
