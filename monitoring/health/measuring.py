"""Measuring the scores as issued, as their labels come."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from churnwatch.control.arms import HELD_BACK, LISTED
from churnwatch.evaluation.metrics import Metrics, measure
from churnwatch.evaluation.unseen import predict_unseen
from churnwatch.history.history import History
from churnwatch.history.known_files import KnownFiles
from churnwatch.history.loading import load_history
from churnwatch.keys import KEY, LABEL, PROBABILITY, WEIGHT, positions
from churnwatch.labels.digests import digest_leavers, is_corrected
from churnwatch.scoring.issue import FEWEST_CHURNERS, SMALLEST_GROUP, Issue, by_segment, standing_issues
from churnwatch.scoring.predictor import Predictor
from churnwatch.sources.cache import cached_extract
from churnwatch.sources.inbox import InboxFile
from churnwatch.store.scores import scores_of
from churnwatch.store.versions import open_version
from churnwatch.workspace import Workspace
from monitoring.health.decay import find_decay
from monitoring.health.early import find_early_decay
from monitoring.records.observations import Basis, Measurement, standing_measurements

CHOSEN = "@chosen"  # listed, or held back from the list
MOST_ROWS = 50_000
EARLY_EXTRACTS = 3  # older scores have more closures to go by, as a small bank needs, but show a change later


def new_measurements(workspace: Workspace, known: KnownFiles) -> list[Measurement]:
    """One for each month whose scores have got their labels, or whose scores or labels were corrected."""
    history, files = (
        load_history(workspace, known, workspace.settings.columns),
        {f.as_of: f for f in known.extracts},
    )
    issues, measured = _issues(workspace, history), standing_measurements(workspace.ledger)
    leavers, found = digest_leavers(history.closures, issues, history.labels), []
    for as_of, issue in issues.items():
        basis = Basis(issued_at=issue.at, extract=files[as_of].id, leavers=leavers.get(as_of))
        earlier = measured.get(as_of)
        if not history.has_labels(as_of):
            if earlier and earlier.metrics:  # its labels have been withdrawn
                found.append(Measurement(as_of=as_of, version=issue.version, metrics=None, withdrawn=True))
        elif earlier is None or earlier.withdrawn or _is_outdated(earlier.basis, basis):
            measurement = _measure(workspace, issue, history, is_same_file=issue.extract == basis.extract)
            found.append(measurement.model_copy(update={"basis": basis}))
    return found


def measure_early(workspace: Workspace, known: KnownFiles, as_of: date, macro: Path) -> Measurement | None:
    """The newest of the last months' scores that the closures so far show to have decayed."""
    history = load_history(workspace, known, workspace.settings.columns)
    recent = [issue for day, issue in _issues(workspace, history).items() if day < as_of][-EARLY_EXTRACTS:]
    for issue in reversed(recent) if history.closures else ():
        version = open_version(workspace, issue.version)
        if history.has_labels(issue.as_of) or version.spec.columns.key is None:
            continue
        scores = scores_of(workspace, issue.as_of).read([KEY, PROBABILITY])
        its_own = load_history(workspace, known, version.spec.columns, pd.read_parquet(macro))
        if decay := find_early_decay(scores, issue.as_of, version, its_own):
            return Measurement(
                as_of=issue.as_of, version=issue.version, metrics=None, decay=decay, early=True
            )
    return None


def measure_at_once(
    workspace: Workspace, predictor: Predictor, file: InboxFile, known: KnownFiles
) -> Measurement | None:
    """An extract that comes with its labels shows how its scores would fare, before they are issued."""
    version = predictor.version
    if file.as_of in version.manifest.labelled:
        return None
    sample = cached_extract(workspace, file, version.spec.columns).sample()
    rows = load_history(workspace, known.only([file]), version.spec.columns).outcomes(sample, file.as_of)
    rows[PROBABILITY] = predictor.probabilities(rows, file.as_of)
    promised = version.evaluation.metrics
    metrics = measure_scores(rows, promised.threshold)
    decay = find_decay(metrics, promised, workspace.settings.retraining)
    return Measurement(as_of=file.as_of, version=version.name, metrics=metrics, decay=decay)


def measure_scores(rows: pd.DataFrame, threshold: float) -> Metrics | None:
    """`rows` are one extract's, with their probability, outcome and weight."""
    if not FEWEST_CHURNERS <= rows[LABEL].sum() < len(rows):
        return None
    rows = rows.sample(MOST_ROWS, random_state=0) if len(rows) > MOST_ROWS else rows
    churned, probability, weight = (rows[name].to_numpy() for name in (LABEL, PROBABILITY, WEIGHT))
    return measure(churned, probability, np.arange(len(rows)), weight, threshold)


def list_precision(rows: pd.DataFrame) -> float | None:
    """The share of the list that would have left without a call."""
    chosen = rows[rows[CHOSEN]]
    return float(np.average(chosen[LABEL], weights=chosen[WEIGHT])) if len(chosen) >= SMALLEST_GROUP else None


def _issues(workspace: Workspace, history: History) -> dict[date, Issue]:
    """Those that can still be measured, oldest first."""
    return {
        day: issue
        for day, issue in sorted(standing_issues(workspace.ledger).items())
        if day in history.extracts
        and (history.closures is None or day >= history.closures.known_since)
        and scores_of(workspace, day).parts
        and open_version(workspace, issue.version).is_whole
    }


def _is_outdated(before: Basis | None, now: Basis) -> bool:
    return before is not None and (
        (before.issued_at, before.extract) != (now.issued_at, now.extract)
        or is_corrected(before.leavers, now.leavers)
    )


def _measure(workspace: Workspace, issue: Issue, history: History, *, is_same_file: bool) -> Measurement:
    version, source = open_version(workspace, issue.version), history.extracts[issue.as_of]
    keyed, trained_on = version.spec.columns.key is not None, issue.as_of in version.manifest.labelled
    if not keyed and (trained_on or not is_same_file):  # row numbers don't say who is who
        return Measurement(as_of=issue.as_of, version=issue.version, metrics=None)
    rows = _as_issued(workspace, issue, version.model.features if trained_on else [])
    if source.labelled:
        written = source.read([KEY, LABEL])
        rows[LABEL] = written[LABEL].reindex(positions(rows[KEY], written[KEY])).to_numpy()
    rows = history.outcomes(rows, issue.as_of)
    if trained_on:
        rows[PROBABILITY] = predict_unseen(version.model, version.spec, rows)
        rows = rows.dropna(subset=PROBABILITY)
    metrics = measure_scores(rows, version.evaluation.metrics.threshold)
    # A list made when the outcomes were already known left the leavers out.
    foresaw = not trained_on and (not source.labelled or source.relabelled)
    return Measurement(
        as_of=issue.as_of,
        version=issue.version,
        metrics=metrics,
        list_precision=list_precision(rows) if foresaw else None,
        segments=by_segment(rows, issue.segmented_by),
        decay=find_decay(metrics, version.evaluation.metrics, workspace.settings.retraining),
    )


def _as_issued(workspace: Workspace, issue: Issue, features: list[str]) -> pd.DataFrame:
    scores = scores_of(workspace, issue.as_of)
    rows = scores.read([KEY, PROBABILITY, issue.segmented_by, *features])
    status = pd.read_parquet(scores.plan, columns=["status"])["status"] if scores.plan.exists() else None
    return rows.assign(**{CHOSEN: False if status is None else status.isin([LISTED, HELD_BACK])})
