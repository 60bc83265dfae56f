"""The contest: screen every family, tune the leaders, choose, and fit the winner."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, zip_longest

from pydantic import ValidationError

from churnwatch.models.families import FAMILIES
from churnwatch.models.model import ChurnModel
from churnwatch.settings.training import TrainingSettings
from churnwatch.training.choosing import best_of_each_family, choose, gain
from churnwatch.training.final import RESERVED_SHARE, final_limit, fit_model, small_limit
from churnwatch.training.records import Candidate, Contest, OptionalComparison, Recipe, Stage, TrialRecord
from churnwatch.training.rows import Rows
from churnwatch.training.splits import require_both_classes, row_limit, sample
from churnwatch.training.trials import Trial, TrialResult, TrialRunner, run_here

SCREENING_ROWS = 10_000
TUNING_ROWS = 24_000
TUNING_CELLS = 1_000_000
# The runner-up of the screening is tuned too, if its ROC AUC is this close to the leader's.
LEAD = 0.005


@dataclass
class Logbook:
    """Runs each trial once, and remembers the results in order."""

    runner: TrialRunner
    results: list[TrialResult] = field(default_factory=list)

    def run(self, trials: list[Trial]) -> list[TrialResult]:
        done = [result.trial for result in self.results]
        new = [trial for place, trial in enumerate(trials) if trial not in done + trials[:place]]
        if new:
            self.results += self.runner(new)
        return [next(result for result in self.results if result.trial == trial) for trial in trials]


def train_model(
    rows: Rows,
    settings: TrainingSettings,
    optional: Sequence[str] = (),
    run_trials: TrialRunner | None = None,
    progress: Callable[[str], None] = lambda _: None,
    reserved_share: float = RESERVED_SHARE,
) -> tuple[ChurnModel, Contest]:
    """`optional` columns are used only if they clearly help. `run_trials` is this process by default."""
    contest = hold_contest(rows, settings, optional, run_trials, progress)
    progress(f"Fitting and calibrating {contest.recipe.title}")
    model = fit_model(rows, contest.recipe, settings, reserved_share)
    return model, contest.model_copy(update={"threshold": model.threshold})


def hold_contest(
    rows: Rows,
    settings: TrainingSettings,
    optional: Sequence[str] = (),
    run_trials: TrialRunner | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Contest:
    require_both_classes(rows)
    logbook = Logbook(run_trials or partial(run_here, rows))
    extras = tuple(name for name in rows.features.columns if name in optional)
    left_out = extras if len(extras) < rows.features.shape[1] else ()
    first = _candidates(settings.families[0], settings)
    if len(settings.families) == 1 and not left_out and (len(first) == 1 or not settings.trials):
        recipe = Recipe(candidates=(first[0],))
        return Contest(trials=[], recipe=recipe, reason="It was the only candidate.", macro=None)

    tuning = sample(rows, row_limit(rows.features, TUNING_ROWS, TUNING_CELLS), settings.seed)
    template = Trial(first[0], settings, len(tuning), left_out)
    screening = _screening_trials(template) if len(settings.families) > 1 else [template]
    fitted_rows = min(int((rows.weight > 0).sum()), final_limit(rows, settings))
    _search(screening, template, logbook, progress)
    comparable = [result for result in logbook.results if result.trial.sample_rows == len(tuning)]
    winners, reason = choose(tuning, comparable, small=fitted_rows <= small_limit(rows))
    macro = None
    if left_out:
        progress(f"Trying {len(left_out)} optional columns")
        enriched = logbook.run([replace(winner.trial, left_out=()) for winner in winners])
        macro = _compare(tuning, enriched, winners, left_out)
    growth = max(1, fitted_rows / len(tuning))
    recipe = Recipe(
        candidates=tuple(_enlarge(winner.trial.candidate, growth, settings) for winner in winners),
        left_out=() if macro and macro.kept else left_out,
    )
    trials = [_record(result, screening, left_out) for result in logbook.results]
    return Contest(trials=trials, recipe=recipe, reason=reason, macro=macro)


def _candidates(family: str, settings: TrainingSettings) -> list[Candidate]:
    """The family's defaults and then its variations, with what the user fixed."""
    fixed = settings.parameters.get(family, {})
    found: list[Candidate] = []
    for variation in ({}, *FAMILIES[family].variations):
        # A variation can clash with a fixed value, as one layer does with two activations.
        with suppress(ValidationError):
            if (candidate := Candidate.of(family, variation | fixed)) not in found:
                found.append(candidate)
    return found


def _screening_trials(template: Trial) -> list[Trial]:
    settings, size = template.settings, min(template.sample_rows, SCREENING_ROWS)
    return [
        replace(template, candidate=_candidates(family, settings)[0], sample_rows=size)
        for family in settings.families
    ]


def _search(
    screening: list[Trial], template: Trial, logbook: Logbook, progress: Callable[[str], None]
) -> None:
    """Runs the screening, and then the leaders' trials on the tuning sample."""
    settings = template.settings
    quick = [trial for trial in screening if not trial.candidate.build().slow_to_start] or screening
    late = [trial for trial in screening if trial not in quick]

    progress(f"Screening {', '.join(settings.families)} on {screening[0].sample_rows:,} rows")
    leaders = _leaders(logbook.run(quick)) if len(screening) > 1 else list(settings.families)
    progress(f"Tuning {' and '.join(leaders)} on {template.sample_rows:,} rows")
    # A late family may turn out to lead, so one trial is kept back for it.
    trials = _tuning_trials(template, leaders, max(0, settings.trials - bool(late)))
    logbook.run(late + trials)
    front = _leaders(logbook.run(screening))[0] if late else leaders[0]
    if front not in leaders:
        trials += _tuning_trials(template, [front], settings.trials - (len(trials) - len(leaders)))
    logbook.run(trials)


def _tuning_trials(template: Trial, families: list[str], budget: int) -> list[Trial]:
    """Each family's defaults, then `budget` variations: three of the first family's to one of another's."""
    options = [_candidates(family, template.settings) for family in families]
    turns = [options[0][start::3] for start in (1, 2, 3)] + [each[1:] for each in options[1:]]
    variations = [candidate for candidate in chain(*zip_longest(*turns)) if candidate][:budget]
    return [replace(template, candidate=each) for each in [*(each[0] for each in options), *variations]]


def _leaders(screened: list[TrialResult]) -> list[str]:
    ranked = best_of_each_family(screened)
    return [each.trial.candidate.family for each in ranked[:2] if each.score >= ranked[0].score - LEAD]


def _compare(
    rows: Rows, enriched: list[TrialResult], plain: list[TrialResult], columns: tuple[str, ...]
) -> OptionalComparison:
    difference = gain(rows, enriched, plain)
    return OptionalComparison(
        columns=list(columns),
        score_with=difference.after,
        score_without=difference.before,
        gain=difference.size,
        standard_error=difference.standard_error,
        kept=difference.is_clear,
    )


def _enlarge(candidate: Candidate, growth: float, settings: TrainingSettings) -> Candidate:
    enlarged = candidate.build().enlarged(growth).model_dump(mode="json")
    return Candidate.of(candidate.family, enlarged | settings.parameters.get(candidate.family, {}))


def _record(result: TrialResult, screening: list[Trial], left_out: tuple[str, ...]) -> TrialRecord:
    trial = result.trial
    stage: Stage = (
        "screening" if trial in screening else "tuning" if trial.left_out == left_out else "optional"
    )
    return TrialRecord(
        stage=stage,
        family=trial.candidate.family,
        parameters=trial.candidate.parameters,
        rows=trial.sample_rows,
        fold_scores=result.fold_scores,
        score=result.score,
    )
