"""Early notice of decay: the newest scores, held against the closures so far.

Labels take a whole horizon to come, and a list that has stopped working shouldn't be trusted for that long.
These part-way outcomes only ever warn. No model learns from them.
"""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from churnwatch.evaluation.bootstrap import bootstrap
from churnwatch.evaluation.ranking import Ranking, roc_auc
from churnwatch.evaluation.unseen import predict_unseen
from churnwatch.history.history import History
from churnwatch.keys import LABEL, PROBABILITY, WEIGHT
from churnwatch.labels.closures import Closures
from churnwatch.scoring.issue import FEWEST_CHURNERS
from churnwatch.store.versions import Version
from churnwatch.wording import count

# Part-way figures are rough, and a call that works lowers them a little.
SMALLEST_FALL = 0.05
STANDARD_ERRORS = 3.0
DRAWS = 100
MOST_ROWS = 100_000


def find_early_decay(scores: pd.DataFrame, as_of: date, version: Version, history: History) -> str | None:
    """`scores` have the key and the probability, as `version` issued them for the extract of `as_of`."""
    promised = version.evaluation.metrics.roc_auc
    if history.closures is None or promised is None:
        return None
    until = history.closures.whole_until(as_of)
    so_far, scores = _known_until(history, until), scores.iloc[:: len(scores) // MOST_ROWS + 1]
    everyone = replace(so_far, assignments=None).outcomes(scores, as_of)
    measured = _auc(everyone)
    if not promised - measured > SMALLEST_FALL:
        return None

    ranking = Ranking(everyone[LABEL], everyone[PROBABILITY])
    error = np.nanstd(bootstrap(ranking.roc_auc, np.arange(len(everyone)), np.ones(len(everyone)), DRAWS))
    expected = np.fmin(promised, _as_trained(version, history, as_of, until))
    if expected - measured <= max(SMALLEST_FALL, STANDARD_ERRORS * error):
        return None
    # With the held-back standing in for the called, the figure is less precise, but no call has touched it.
    if expected - _auc(so_far.outcomes(scores, as_of)) <= SMALLEST_FALL:
        return None
    return (
        f"on the {count(int(everyone[LABEL].sum()), 'customer')} who left between {as_of} and {until}, "
        f"ROC AUC is {measured:.2f} where {expected:.2f} was expected"
    )


def _as_trained(version: Version, history: History, as_of: date, until: date) -> float:
    """Its ROC AUC over as short a time, on its newest extract. Early leavers may be harder to foresee."""
    day = version.manifest.labelled[-1]
    if day not in history.extracts or not history.has_labels(day):
        return np.nan
    then = _known_until(history, day + (until - as_of))
    rows = then.labelled_rows(day, version.spec, min(1, MOST_ROWS / history.extracts[day].rows))
    rows[PROBABILITY] = predict_unseen(version.model, version.spec, rows)
    return _auc(rows.dropna(subset=PROBABILITY))


def _known_until(history: History, day: date) -> History:
    assert history.closures
    table = history.closures.table
    return replace(
        history, closures=Closures(table[table["closed_on"].dt.normalize() <= pd.Timestamp(day)], day)
    )


def _auc(rows: pd.DataFrame) -> float:
    if rows[LABEL].sum() < FEWEST_CHURNERS:
        return np.nan
    return roc_auc(rows[LABEL], rows[PROBABILITY], rows[WEIGHT].to_numpy())
