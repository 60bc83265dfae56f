"""Running a study: for each seed, a new split of the customers and a new fit of every variant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from churnwatch.errors import Refused
from churnwatch.evaluation.metrics import measure
from churnwatch.history.training_table import macro_features
from churnwatch.models.arrays import Floats
from churnwatch.models.model import Calibration, ChurnModel
from churnwatch.settings.training import TrainingSettings
from churnwatch.studies.study import Key, Study, Variant
from churnwatch.training import Candidate, Recipe, Rows, Trial, fit_model, train_model
from churnwatch.training.contest import SCREENING_ROWS
from churnwatch.training.fitting import fit_member
from churnwatch.training.splits import assign_folds, require_both_classes
from churnwatch.training.threads import cores, serial_algebra
from churnwatch.training.trials import run_here, without

NOBODY: Key = ("baseline", "nobody leaves")
DEFAULT: Key = ("churnwatch", "default")
DEFAULT_AT_HALF: Key = ("churnwatch", "default, flagging over 0.5")
CHOSEN: Key = ("choice", "best on the validation rows")
OVER_HALF = float(np.nextafter(0.5, 1))
# Customers are dealt into this many parts, so a study's shares are multiples of 5%.
PARTS = 20

Figures = dict[str, float]


@dataclass(frozen=True)
class StudyRows:
    train: Rows
    validation: Rows
    test: Rows


@dataclass
class Runs:
    # Each variant's figures on the test rows, by seed.
    figures: dict[Key, dict[int, Figures]] = field(default_factory=dict)
    # For each seed, the model that Churnwatch's contest chose, and the variant that the paper's rule did.
    defaults: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    shown: ChurnModel | None = None
    failures: dict[Key, str] = field(default_factory=dict)

    def record(self, key: Key, seed: int, figures: Figures) -> None:
        self.figures.setdefault(key, {})[seed] = figures


def run_study(
    study: Study, rows: Rows, papers_only: Sequence[str], seeds: int, progress: Callable[[str], None]
) -> Runs:
    """Churnwatch's default goes without the columns `papers_only`, as it would in the pipeline."""
    runs = Runs()
    for seed in range(seeds):
        split = split_customers(study, rows, seed)
        require_both_classes(split.train)
        runs.record(NOBODY, seed, judge(split.test, np.zeros(len(split.test)), OVER_HALF))
        _run_variants(study, split, seed, runs, progress)
        progress(f"Seed {seed}: Churnwatch's default")
        own = without(split.train, tuple(papers_only))
        model, _ = train_model(own, TrainingSettings(seed=seed), macro_features(own))
        probability = model.predict(split.test.features)
        runs.record(DEFAULT, seed, judge(split.test, probability, model.threshold))
        runs.record(DEFAULT_AT_HALF, seed, judge(split.test, probability, OVER_HALF))
        runs.defaults.append(model.description)
    return runs


def split_customers(study: Study, rows: Rows, seed: int) -> StudyRows:
    part = assign_folds(rows, PARTS, seed)
    test = part < round(PARTS * study.test_share)
    train = part >= round(PARTS * (study.test_share + study.validation_share))
    return StudyRows(rows.take(train), rows.take(~train & ~test), rows.take(test))


def fit_variant(variant: Variant, rows: Rows, seed: int) -> ChurnModel:
    rows = without(rows, _left_out(variant, rows))
    settings = variant.training.model_copy(update={"seed": seed})
    grid = [Candidate.of(variant.family, {**variant.parameters, **change}) for change in variant.grid or [{}]]
    candidate = grid[0]
    if len(grid) > 1:
        results = run_here(rows, [Trial(each, settings, SCREENING_ROWS) for each in grid])
        candidate = max(results, key=lambda result: result.score).trial.candidate
    recipe = Recipe(candidates=(candidate,))
    if variant.tuned_threshold:
        return fit_model(rows, recipe, settings)
    with serial_algebra():
        member = fit_member(rows, candidate, settings, cores())
    return ChurnModel(
        recipe.title, list(rows.features), OVER_HALF, Calibration(slope=1, intercept=0), [member]
    )


def judge(rows: Rows, probability: Floats, threshold: float) -> Figures:
    """A rate with nobody to count is left out, but precision is 0 when nobody is flagged."""
    metrics = measure(rows.churned, probability, rows.customer, rows.weight, threshold)
    figures = metrics.model_dump(include={"accuracy", "precision", "recall", "f1", "roc_auc"})
    if metrics.confusion.false_negatives + metrics.confusion.true_negatives:
        missed = metrics.base_rate * (1 - metrics.recall)
        omission = missed / (missed + metrics.accuracy - metrics.base_rate * metrics.recall)
        figures |= {"negative_predictive_value": 1 - omission, "false_omission_rate": omission}
    return {name: value for name, value in figures.items() if value is not None}


def _run_variants(
    study: Study, split: StudyRows, seed: int, runs: Runs, progress: Callable[[str], None]
) -> None:
    merits: dict[Key, float] = {}
    # Experiments overlap where each holds the others' settings fixed.
    fitted: dict[str, ChurnModel] = {}
    for variant in study.variants:
        if variant.without and not _left_out(variant, split.train):
            continue
        progress(f"Seed {seed}: {variant.experiment}, {variant.name}")
        try:
            if (recipe := _recipe(variant)) not in fitted:
                fitted[recipe] = fit_variant(variant, split.train, seed)
        except Refused as refusal:
            runs.failures[variant.key] = str(refusal)
            continue
        model = fitted[recipe]
        runs.record(variant.key, seed, judge(split.test, model.predict(split.test.features), model.threshold))
        if study.chosen_by:
            checked = judge(split.validation, model.predict(split.validation.features), model.threshold)
            merits[variant.key] = checked[study.chosen_by]
        if variant.key == study.shown and not runs.shown:
            runs.shown = model
    if merits:
        best = max(merits, key=merits.__getitem__)
        runs.record(CHOSEN, seed, runs.figures[best][seed])
        runs.choices.append(", ".join(best))


def _recipe(variant: Variant) -> str:
    candidate = Candidate.of(variant.family, variant.parameters)
    return repr((candidate, variant.training, variant.grid, variant.without, variant.tuned_threshold))


def _left_out(variant: Variant, rows: Rows) -> tuple[str, ...]:
    return tuple(column for column in rows.features if variant.without and column.startswith(variant.without))
