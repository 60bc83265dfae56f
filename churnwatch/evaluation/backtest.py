"""How the winning recipe would have done in the past, knowing only what was known then."""

from contextlib import suppress

import pandas as pd

from churnwatch.errors import Refused
from churnwatch.evaluation.metrics import measure
from churnwatch.evaluation.summary import Backtest
from churnwatch.history.training_table import to_rows
from churnwatch.keys import DATE, HASH, in_sample
from churnwatch.labels.closures import labels_due
from churnwatch.settings.params import Settings
from churnwatch.training import Recipe, fit_model

MOST_ROWS = 50_000


def backtest(table: pd.DataFrame, features: list[str], recipe: Recipe, settings: Settings) -> list[Backtest]:
    """For each of the newest extracts: fit on those whose horizon was over by then, test on it."""
    dates = sorted(day.date() for day in table[DATE].unique())
    results = []
    for as_of in dates[max(len(dates) - settings.history.backtests, 0) :]:
        complete = [day for day in dates if labels_due(day, settings.labels) <= as_of]
        if not complete:
            continue
        past = table[table[DATE] <= pd.Timestamp(complete[-1])]
        past = past[in_sample(past[HASH].to_numpy(), MOST_ROWS / max(len(past), 1))]
        test = to_rows(table[table[DATE] == pd.Timestamp(as_of)], features)
        with suppress(Refused):  # too few had left by then
            rows = to_rows(past, features, favour_recent=True)
            model = fit_model(rows, recipe, settings.training, settings.history.reserved_share, live=False)
            probability = model.predict_unseen(test.features, test.customer)
            metrics = measure(test.churned, probability, test.customer, test.weight, model.threshold)
            results.append(Backtest(as_of=as_of, trained_until=complete[-1], metrics=metrics))
    return results
